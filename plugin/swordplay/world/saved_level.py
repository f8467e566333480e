"""What a later release needs in order to put a saved game's level back."""

import base64

from pydantic import BaseModel

from swordplay.core.errors import SwordplayError
from swordplay.nav.io.contents import LinkRows, links_of, rows_of
from swordplay.nav.io.storage import from_bytes, to_bytes
from swordplay.nav.mesh.alterations import Alterations
from swordplay.nav.mesh.links import LinkChanges
from swordplay.nav.navmesh import NavMesh
from swordplay.nav.settings import BakeSettings
from swordplay.nav.sources.geometry import Geometry
from swordplay.world.level import Level, alter, require_same


class SavedLevel(BaseModel, frozen=True):
    file: str | None = None
    digest: str = ""
    edited: str | None = None  # what `rebake` was given, as a navmesh file with no tiles, in base 64
    alterations: Alterations = Alterations()
    added_links: LinkRows = ()
    removed_links: LinkRows = ()


def describe(level: Level) -> SavedLevel:
    if not level.meshes:
        return SavedLevel()
    links = level.first.link_changes
    return SavedLevel(
        file=level.file,
        digest=level.digest,
        edited=_as_text(level.edited) if level.edited else None,
        alterations=level.first.wanted.alterations,
        added_links=rows_of(links.added),
        removed_links=rows_of(links.removed),
    )


def apply(record: SavedLevel, level: Level) -> None:
    """Change a new world's level, before any fighter is spawned. A rebake that was under way is finished."""
    edited = None if record.edited is None else _from_text(record.edited)
    require_same(level, record.digest, edited, record.file)
    links = LinkChanges(links_of(record.added_links), links_of(record.removed_links))
    for mesh in level.meshes:
        alter(mesh, edited, record.alterations, links)


def _as_text(geometry: Geometry) -> str:
    return base64.b64encode(to_bytes(NavMesh([], BakeSettings(), geometry))).decode()


def _from_text(text: str) -> Geometry | None:
    try:
        data = base64.b64decode(text, validate=True)
    except ValueError as error:
        raise SwordplayError("its level is damaged") from error
    return from_bytes(data, "its level").geometry
