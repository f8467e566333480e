"""A weapon as a node of its own, to lie on the floor or to show in an inventory."""

import panda3d.core as p3d

from swordplay.combat.tuning.weapon_file import load_weapons
from swordplay.combat.tuning.weapons import Weapon
from swordplay.core import names
from swordplay.core.errors import SwordplayError
from swordplay.render.materials import MaterialMode
from swordplay.render.props import Item, item_submeshes, make_prop
from swordplay.render.shading import current_graphics, shading_of


def weapon_model(weapon: Weapon | str) -> p3d.NodePath:
    """A new node with the model of a `Weapon`, or of the built-in weapon of that name.

    It is the size that a fighter holds, with the grip at the origin and the blade along +Z.
    Fists give a node with no geometry.
    """
    weapon = weapon if isinstance(weapon, Weapon) else _built_in(weapon)
    graphics = current_graphics()
    material_mode = (
        shading_of(graphics.scene, graphics).material_mode
        if graphics.scene
        else MaterialMode(pbr=False, linear=False)
    )
    node = p3d.NodePath(weapon.name)
    node.set_tag("nav", "ignore")
    if weapon.model is not None:
        item = Item(weapon.model, weapon.length, weapon.scale, weapon.grip)
        node.attach_new_node(make_prop(weapon.name, item_submeshes(item), material_mode))
    return node


def _built_in(name: str) -> Weapon:
    weapons = load_weapons(None)
    if (found := names.find(str(name), weapons)) is None:
        refusal = names.unknown("built-in weapon", str(name), weapons)
        raise SwordplayError(f"{refusal} (for one of your own, pass world.weapons[name])")
    return weapons[found]
