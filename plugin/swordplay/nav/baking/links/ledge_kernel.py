# cython: infer_types=True
# mypy: warn-return-any=False
"""Looking out from a point on the mesh's edge for somewhere to drop or jump to.

Heights, gaps and clearance are measured with rays against the level's own triangles, so they do not
depend on where the cells fall. Distances are metres along the line that is being followed.
"""

from typing import Any

import cython

if not cython.compiled:
    from math import inf, sqrt

    from swordplay.core.arrays import Doubles2
    from swordplay.nav.mesh.surface_kernel import Surface
    from swordplay.nav.query.sight_kernel import Rays

SLACK = cython.declare(cython.double, 0.01)  # metres by which a measure may pass its limit
RAY_SPACING = cython.declare(cython.double, 0.04)  # of the body's height: a thinner rail may be missed
HOP = cython.declare(cython.double, 0.25)  # metres that a fighter rises as it leaves a ledge
RUN_OUT = cython.declare(cython.double, 0.6)  # metres that a cliff may lean back for each metre of a drop


class Ledges:
    def __init__(self, surface: Surface, rays: Rays, settings: Any) -> None:
        self.surface, self.rays = surface, rays
        self.radius, self.height, self.cell = settings.radius, settings.height, settings.cell
        self.climb = max(settings.seam, settings.climb)
        self.drop, self.jump, self.foot = settings.drop, settings.jump, settings.foot

    def landings(self, probes: Doubles2) -> list[tuple[Any, ...]]:
        """(start, end, whether it crosses a gap) for each way off the mesh.

        `probes` is rows of x, y, z and a unit direction.
        """
        self.found: list[tuple[Any, ...]] = []
        for probe in range(probes.shape[0]):
            self.x, self.y, self.z = probes[probe, 0], probes[probe, 1], probes[probe, 2]
            self.east, self.north = probes[probe, 3], probes[probe, 4]
            if self.surface.stand(self.x, self.y, self.z, self.height / 2, 0):
                self.z = self.surface.z
                self.follow()
        return self.found

    def follow(self) -> None:
        """Note the first landing below the ledge, and the first that is level with it."""
        inset: cython.double = 1.5 * self.radius + 3 * self.cell  # the most between the mesh and a ledge
        across: cython.double = max(self.jump, RUN_OUT * self.drop)
        free: cython.double = self.free_length(self.z + self.climb + SLACK, 0.0, 2 * inset + across)
        ledge: cython.double = self.edge(0.0, min(inset, free - self.radius), self.z - self.climb)
        dropped = self.drop <= self.climb
        along: cython.double = ledge + self.radius
        while along <= min(ledge + across + inset, free - self.radius):
            ground: cython.double = self.ground_at(along)
            level: cython.bint = ground >= self.z - self.climb
            if (level or not dropped) and self.lands(along, ground):
                far_side: cython.double = min(self.edge(along, ledge, ground - self.climb), along)
                gap: cython.double = far_side - ledge if far_side < along else 0.0
                if gap <= self.foot and not level:
                    self.land_clear_of(ledge, along, free - self.radius)
                    self.note(False)
                elif self.foot < gap <= self.jump + SLACK:
                    self.note(True)
                if level:
                    return
                dropped = True
            along += self.cell / 2

    def land_clear_of(self, ledge: cython.double, along: cython.double, most: cython.double) -> None:
        """Move the landing out, as far as its ground allows, until a hop to it would miss the ledge."""
        ground: cython.double = self.surface.z
        early: cython.double = self.radius / 2  # a fighter may take off a little before the start
        flight: cython.double = (ledge + early) * (1 + sqrt(1 + max(self.z - ground, 0.0) / HOP)) / 2
        wanted: cython.double = min(flight - early, most)
        while along < wanted:
            further: cython.double = self.ground_at(along + self.cell / 2)
            if abs(further - ground) > self.climb or not self.lands(along + self.cell / 2, further):
                break
            along, ground = along + self.cell / 2, further
        self.lands(along, ground)

    def lands(self, along: cython.double, ground: cython.double) -> cython.bint:
        x, y = self.x + along * self.east, self.y + along * self.north
        return (
            ground > -inf
            and self.surface.stand(x, y, ground, self.climb, 0)
            and -self.climb - SLACK <= self.z - self.surface.z <= max(self.drop, self.climb) + SLACK
        )

    def note(self, crosses_gap: cython.bint) -> None:
        end = self.surface.x, self.surface.y, self.surface.z
        self.found.append(((self.x, self.y, self.z), end, crosses_gap))

    def ground_at(self, along: cython.double) -> cython.double:
        """The first surface from a step's height down, or -inf if it is too far to drop."""
        x, y = self.x + along * self.east, self.y + along * self.north
        top: cython.double = self.z + self.climb + SLACK
        bottom: cython.double = self.z - max(self.drop, self.climb) - self.climb
        share: cython.double = self.rays.cast(x, y, top, x, y, bottom)
        return top + share * (bottom - top) if share <= 1 else -inf

    def edge(self, start: cython.double, end: cython.double, lowest: cython.double) -> cython.double:
        """Where, from `start` towards `end`, the ground falls below `lowest` for over a foot, or inf."""
        steps = cython.cast(cython.int, 4 * abs(end - start) / self.foot) + 1
        forward: cython.double = self.foot if end > start else -self.foot
        near: cython.double = start
        for step in range(1, steps + 1):
            far: cython.double = start + (end - start) * step / steps
            if self.ground_at(far) < lowest and not self.has_ground(far, forward, lowest):
                while abs(far - near) > SLACK / 4:
                    middle: cython.double = (near + far) / 2
                    if self.ground_at(middle) < lowest:
                        far = middle
                    else:
                        near = middle
                return far
            near = far
        return inf

    def has_ground(self, start: cython.double, length: cython.double, lowest: cython.double) -> cython.bint:
        """The samples are close enough to meet the bars of a grate."""
        for step in range(1, 13):  # noqa: SIM110
            if self.ground_at(start + length * step / 12) >= lowest:
                return True
        return False

    def free_length(self, z: cython.double, aside: cython.double, length: cython.double) -> cython.double:
        """How far a level ray goes, from `aside` metres to the left of the line."""
        x, y = self.x - aside * self.north, self.y + aside * self.east
        share: cython.double = self.rays.cast(x, y, z, x + length * self.east, y + length * self.north, z)
        return length * min(share, 1.0)

    def has_room(self, start: Any, end: Any) -> bool:
        """Whether the body fits straight out from `start`, and then straight down to `end`."""
        self.x, self.y, self.z = start
        x: cython.double = end[0]
        y: cython.double = end[1]
        z: cython.double = end[2]
        length: cython.double = sqrt((x - self.x) ** 2 + (y - self.y) ** 2)
        self.east, self.north = (x - self.x) / length, (y - self.y) / length
        knee: cython.double = max(self.z, z) + min(self.climb, self.height / 2) + SLACK
        head: cython.double = max(self.z, z) + self.height - SLACK
        spacing: cython.double = RAY_SPACING * self.height
        rows = cython.cast(cython.int, (head - knee) / spacing) + 1
        columns = cython.cast(cython.int, self.radius / spacing) + 1
        for column in range(-columns, columns + 1):
            aside: cython.double = max(self.radius - SLACK, 0.0) * column / columns
            for row in range(rows + 1):
                # Any rail or bar crosses the outline of the body, or the line down its middle.
                outline = row == 0 or row == rows or column == 0 or abs(column) == columns
                if outline and self.free_length(knee + (head - knee) * row / rows, aside, length) < length:
                    return False
        return self.rays.cast(x, y, head, x, y, z + min(self.climb, self.height / 2)) > 1
