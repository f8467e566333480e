"""A body as each tool really rigs it, with that tool's twist joints, helpers and odd parents."""

from swordplay.character.humanoid import bones

_SEGMENTS = ("UpperArm", "LowerArm", "UpperLeg", "LowerLeg")


def advanced_skeleton(variant):
    """Maya's: two more links in each long bone, and a cup that carries the last two fingers."""
    variant.named("maya")
    for joint in variant.joints:
        joint.name = joint.name.removesuffix("_jnt") if joint.bone else f"End{id(joint)}"
    for side in bones.SIDES:
        for bone in (side + part for part in _SEGMENTS):
            last, (stem, letter) = bone, variant.bones[bone].name.split("_")
            for number in (1, 2):
                name = f"{stem}Part{number}_{letter}"
                last = variant.with_helper(name, on=last, along=bone, share=number / 3, in_line=True)
        cup = variant.with_box(f"Cup_{letter}", on=f"{side}Hand", centre=(0, 0, 0), size=0.03)
        for finger in ("Ring", "Little"):
            variant.bones[f"{side}{finger}Proximal"].parent = cup
        variant.with_box(f"Heel_{letter}", on=f"{side}Foot", centre=(0, 0, -0.04), size=0.04)
    return variant


def biped(variant):
    """3ds Max's: thighs on the spine, collarbones on the neck, and twist links beside their bones."""
    variant.named("biped")
    for side, letter in zip(bones.SIDES, "LR", strict=True):
        variant.bones[f"{side}UpperLeg"].parent = variant.bones["spine"]
        variant.bones[f"{side}Shoulder"].parent = variant.bones["neck"]
        for name, on, along in (
            ("UpArmTwist", f"{side}Shoulder", "UpperArm"),
            (" ForeTwist", f"{side}UpperArm", "LowerArm"),
            ("ThighTwist", "spine", "UpperLeg"),
        ):
            variant.with_helper(f"Bip01 {letter}{name}", on=on, along=side + along, share=0)
    return variant


def character_creator(variant):
    """The long bones move no skin themselves: twist joints that hang on them do."""
    variant.named("unreal")
    for joint in variant.bones.values():
        stem, _, letter = joint.name.rpartition("_")
        sided = letter in ("l", "r")
        joint.name = f"CC_Base_{letter.upper()}_{stem.title()}" if sided else f"CC_Base_{joint.name.title()}"
    variant.bones["neck"].name = "CC_Base_NeckTwist01"
    for bone in (side + part for side in bones.SIDES for part in _SEGMENTS):
        variant.with_helper(variant.bones[bone].name + "Twist01", on=bone, along=bone, share=0)
    return variant


def vroid(variant):
    """Sleeves hang on the collarbones and are aimed by constraints. Hair and a skirt have joints."""
    variant.named("vroid")
    for side, letter, x in (("left", "L", 0.1), ("right", "R", -0.1)):
        sleeve = f"J_Aim_{letter}_TopsUpperArm"
        variant.with_helper(sleeve, on=f"{side}Shoulder", along=f"{side}UpperArm", share=0)
        variant.with_helper(f"J_Roll_{letter}_Hand", on=f"{side}LowerArm", along=f"{side}LowerArm", share=0.7)
        variant.with_box(
            f"J_Sec_{letter}_SkirtBack", on="hips", centre=(x, -0.2, -0.17), size=(0.2, 0.5, 0.02)
        )
        variant.with_box(f"J_Sec_Hair{x}", on="head", centre=(2 * x, -0.3, -0.15), size=(0.1, 1, 0.1))
    return variant


def paladin(variant):
    """Mixamo's, with a sword and a shield that are skinned to joints whose axes lie any way."""
    variant.named("mixamo")
    variant.with_box(
        "mixamorig:Sword_joint", on="rightHand", centre=(-0.1, -0.02, 0.4), size=(0.06, 0.01, 1),
        turn=(20, 40, 10), mesh="Paladin_Sword",
    )  # fmt: skip
    variant.with_box(
        "mixamorig:Shield_joint", on="leftHand", centre=(-0.05, 0.08, 0), size=(0.5, 0.03, 0.6),
        turn=(35, -10, 30), mesh="Paladin_Shield",
    )  # fmt: skip
    return variant


def sketchfab(variant):
    """Every joint's name gains a number."""
    for number, joint in enumerate(variant.named("mixamo").joints):
        joint.name += f"_0{number}"
    return variant


RIGS = {rig.__name__: rig for rig in (advanced_skeleton, biped, character_creator, vroid, paladin, sketchfab)}
