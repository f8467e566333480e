"""Telling the faces of closed solids from open surfaces."""

import numpy as np

from swordplay.core.arrays import Bytes, Doubles, Doubles2, Ints2
from swordplay.nav.baking import columns
from swordplay.nav.baking.solids.miswound import Props, is_closed, miswound_solids
from swordplay.nav.baking.solids.shell_kernel import Shells
from swordplay.nav.baking.solids.tall_pieces import TallPieces
from swordplay.nav.settings import BakeSettings

_MOST_HOLLOWS = 256


def triangle_roles(
    vertices: Doubles2, triangles: Ints2, areas: Bytes, settings: BakeSettings
) -> tuple[Bytes, Doubles]:
    """Each triangle's role, and the height of the bottom of its solid.

    A solid that is lower than the body's waist holds no ground, so it can pass for an open surface,
    unless that would make its faces two-sided.
    """
    level = TallPieces(vertices, triangles, 0 if settings.two_sided else settings.height / 2)
    piece_roles = _piece_roles(level.shells, settings)
    roles = piece_roles.take(level.piece_of)
    bottoms = np.where(piece_roles >= columns.SHELL, level.shells.boxes[:, 2], 0.0).take(level.piece_of)
    if props := miswound_solids(level, settings.height):
        roles[props.rows] = np.where(props.inward, columns.INSIDE_OUT_SHELL, columns.SHELL)
        bottoms[props.rows] = props.bottoms
    _merge_twins(level, roles, areas, props)
    all_roles, all_bottoms = np.full(len(triangles), _open_role(settings), np.uint8), np.zeros(len(triangles))
    all_roles[level.faces], all_bottoms[level.faces] = roles, bottoms
    all_roles[level.collapsed] = columns.REDUNDANT
    return all_roles, all_bottoms


def _merge_twins(level: TallPieces, roles: Bytes, areas: Bytes, props: Props | None) -> None:
    """Let one triangle do the work of both sides of a face, as in foliage."""
    twin_of = level.shells.twins()
    later = np.flatnonzero(twin_of >= 0)
    if not len(later):
        return
    later = later[areas[level.faces[later]] == areas[level.faces[twin_of[later]]]]
    sheets = later[np.maximum(roles[later], roles[twin_of[later]]) < columns.SHELL]
    roles[twin_of[sheets]] = columns.TWO_SIDED
    roles[sheets] = columns.REDUNDANT
    if props:  # a prop's faces count the layers round a floor, so all of them must be halved, or none
        is_later = np.isin(props.rows, later, kind="table")
        is_doubled = 2 * np.bincount(props.owners, is_later) == np.bincount(props.owners)
        roles[props.rows[is_later & is_doubled[props.owners]]] = columns.REDUNDANT


def _open_role(settings: BakeSettings) -> int:
    return columns.TWO_SIDED if settings.two_sided else columns.SURFACE


def _piece_roles(shells: Shells, settings: BakeSettings) -> Bytes:
    boxes, volumes = shells.boxes, shells.volumes
    closed = is_closed(shells, settings.height)
    solids, hollows = np.flatnonzero(closed & (volumes > 1e-9)), np.flatnonzero(closed & (volumes < -1e-9))
    roles = np.full(len(boxes), _open_role(settings), np.uint8)
    roles[solids] = columns.SHELL
    if settings.two_sided:
        roles[hollows] = columns.INSIDE_OUT_SHELL
    # A hollow within a solid is a cave. Any other is a room or a sky, and must not hollow what it holds.
    is_tall = boxes[:, 5] - boxes[:, 2] >= settings.height
    outer = boxes[solids[is_tall[solids]]].T.copy()
    hollows = hollows[is_tall[hollows]]
    for hollow in hollows[np.argsort(volumes[hollows], kind="stable")[:_MOST_HOLLOWS]]:
        around = (outer[:3] <= boxes[hollow, :3, None]) & (outer[3:] >= boxes[hollow, 3:, None])
        if around.all(axis=0).any():
            roles[hollow] = columns.SHELL
    return roles
