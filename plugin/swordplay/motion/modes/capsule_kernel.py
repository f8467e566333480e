"""Moving an upright capsule through the level's triangles, sliding along what it meets.

A move is cut into steps of half the capsule's radius. After each, the capsule is pushed out of the
nearest triangle until it is clear of all, and a step that cannot be cleared is taken back. So its
axis never reaches a triangle, however thin the wall and however high the speed.
"""

import cython

if not cython.compiled:
    from math import ceil, sqrt

    from swordplay.motion.walker import Walker
    from swordplay.nav.query.sight_kernel import COUNT, FIRST, SKIP, Rays, Tree

    X, Y, Z = range(3)

FLOOR = cython.declare(cython.double, 0.6)  # the least upward part of a normal that can be stood on: 53°
SKIN = cython.declare(cython.double, 1e-3)  # metres of overlap that are put up with
GROWTH = cython.declare(cython.double, 0.02)  # metres by which each move eases it out of an overlap
PASSES = cython.declare(cython.int, 8)  # of pushing out, for each step


class Capsule:
    """A move leaves the rest of its answer in `stands` and `support`."""

    def __init__(self, rays: Rays) -> None:
        self.rays = rays
        self.stands = False  # whether it came down on a floor, or is wedged
        self.support = 0.0  # the greatest upward part of the normals that it touched
        self.x = self.y = self.low = self.high = 0.0  # its axis, during a search
        self.distance = 0.0  # from there to the nearest triangle so far
        self.away_x = self.away_y = self.away_z = 0.0  # the unit direction from that triangle

    def full_radius(self, walker: Walker) -> cython.double:
        return max(min(walker.radius, 0.5 * walker.height), GROWTH)

    def move(self, walker: Walker, east: cython.double, north: cython.double, up: cython.double) -> None:
        """Move a body until it stands on something. What it hits turns its flight aside."""
        # The navmesh may bring a body nearer to a wall than its radius. The capsule starts thinner there.
        full = self.full_radius(walker)
        radius = min(full, self.clearance(walker, full) + GROWTH)
        steps: cython.int = cython.cast(
            cython.int, ceil(sqrt(east**2 + north**2 + up**2) / (0.5 * radius) + 1e-9)
        )
        east, north, up = east / steps, north / steps, up / steps
        self.stands, self.support = False, 0.0
        _step: cython.int
        for _step in range(steps):
            if not self.try_step(walker, radius, east, north, up):
                east = north = 0.0
                walker.flight.run_x = walker.flight.run_y = walker.flight.push_x = walker.flight.push_y = 0.0
                if not self.try_step(walker, radius, 0.0, 0.0, up):
                    self.stands, walker.flight.rise = up < 0, 0.0
                    return
            if self.support >= FLOOR and up < 0:
                self.stands = True
                return

    def try_step(
        self,
        walker: Walker,
        radius: cython.double,
        east: cython.double,
        north: cython.double,
        up: cython.double,
    ) -> cython.bint:
        x, y, z = walker.x, walker.y, walker.z
        walker.x, walker.y, walker.z = x + east, y + north, z + up
        _pass: cython.int
        for _pass in range(PASSES):
            depth = radius - self.clearance(walker, radius)
            if depth < 1e-9:
                return True
            self.support = max(self.support, self.away_z)
            if self.away_z >= FLOOR:  # straight up, or it would creep down slopes
                walker.z += depth / self.away_z
            else:
                walker.x += depth * self.away_x
                walker.y += depth * self.away_y
                walker.z += depth * self.away_z
                self.deflect(walker)
        after, to_x, to_y, to_z = self.clearance(walker, radius), walker.x, walker.y, walker.z
        walker.x, walker.y, walker.z = x, y, z
        if after < min(radius - SKIN, self.clearance(walker, radius)):
            return False
        walker.x, walker.y, walker.z = to_x, to_y, to_z
        return True

    def deflect(self, walker: Walker) -> None:
        """Take out of a flight's velocity what goes into the nearest triangle. Nothing throws it upwards."""
        rise = walker.flight.rise
        run = walker.flight.run_x * self.away_x + walker.flight.run_y * self.away_y + rise * self.away_z
        push = walker.flight.push_x * self.away_x + walker.flight.push_y * self.away_y
        if run + push < 0:
            walker.flight.run_x -= run * self.away_x
            walker.flight.run_y -= run * self.away_y
            walker.flight.push_x -= push * self.away_x
            walker.flight.push_y -= push * self.away_y
            walker.flight.rise = min(rise - (run + push) * self.away_z, max(rise, 0.0))

    def clearance(self, walker: Walker, reach: cython.double) -> cython.double:
        """The distance from a body's axis to the nearest triangle, or `reach` if none is nearer."""
        radius = self.full_radius(walker)
        self.x, self.y, self.low = walker.x, walker.y, walker.z + radius
        self.high, self.distance = max(walker.z + walker.height - radius, self.low), reach
        self.search(self.rays.level)
        self.search(self.rays.blockers)
        return self.distance

    def search(self, tree: Tree) -> None:
        node: cython.int = 0
        triangle: cython.int
        corner: cython.int
        while node < tree.count:
            east = max(tree.boxes[node, X] - self.x, self.x - tree.boxes[node, 3 + X], 0.0)
            north = max(tree.boxes[node, Y] - self.y, self.y - tree.boxes[node, 3 + Y], 0.0)
            up = max(tree.boxes[node, Z] - self.high, self.low - tree.boxes[node, 3 + Z], 0.0)
            if east**2 + north**2 + up**2 >= self.distance**2:
                node = tree.nodes[node, SKIP]
                continue
            for triangle in range(tree.nodes[node, FIRST], tree.nodes[node, FIRST] + tree.nodes[node, COUNT]):
                self.measure_face(tree, triangle, self.low)
                self.measure_face(tree, triangle, self.high)
                for corner in range(3):
                    self.measure_edge(tree, triangle, corner, (corner + 1) % 3)
            node += 1

    def measure_face(self, tree: Tree, triangle: cython.int, z: cython.double) -> None:
        """Measure from one end of the axis to a triangle's plane, if the nearest point is inside it."""
        x0, y0, z0 = (
            tree.triangles[triangle, 0, X],
            tree.triangles[triangle, 0, Y],
            tree.triangles[triangle, 0, Z],
        )
        a_x, b_x = tree.triangles[triangle, 1, X] - x0, tree.triangles[triangle, 2, X] - x0
        a_y, b_y = tree.triangles[triangle, 1, Y] - y0, tree.triangles[triangle, 2, Y] - y0
        a_z, b_z = tree.triangles[triangle, 1, Z] - z0, tree.triangles[triangle, 2, Z] - z0
        east, north, up = self.x - x0, self.y - y0, z - z0
        a_a, a_b = a_x * a_x + a_y * a_y + a_z * a_z, a_x * b_x + a_y * b_y + a_z * b_z
        b_b = b_x * b_x + b_y * b_y + b_z * b_z
        along_a, along_b = east * a_x + north * a_y + up * a_z, east * b_x + north * b_y + up * b_z
        area = a_a * b_b - a_b * a_b
        if area < 1e-18:
            return
        u, v = (b_b * along_a - a_b * along_b) / area, (a_a * along_b - a_b * along_a) / area
        if u >= 0 and v >= 0 and u + v <= 1:
            self.keep(east - u * a_x - v * b_x, north - u * a_y - v * b_y, up - u * a_z - v * b_z)

    def measure_edge(self, tree: Tree, triangle: cython.int, start: cython.int, end: cython.int) -> None:
        """Measure between the axis and an edge, as between any two segments (Ericson, 2005)."""
        x, y = tree.triangles[triangle, start, X], tree.triangles[triangle, start, Y]
        z = tree.triangles[triangle, start, Z]
        along_x, along_y = tree.triangles[triangle, end, X] - x, tree.triangles[triangle, end, Y] - y
        along_z = tree.triangles[triangle, end, Z] - z
        in_plan, squared = (self.x - x) * along_x + (self.y - y) * along_y, along_x**2 + along_y**2
        share = min(max(in_plan / (squared + 1e-18), 0.0), 1.0)
        level = min(max(z + share * along_z, self.low), self.high)
        share = min(max((in_plan + (level - z) * along_z) / (squared + along_z**2 + 1e-18), 0.0), 1.0)
        self.keep(self.x - x - share * along_x, self.y - y - share * along_y, level - z - share * along_z)

    def keep(self, east: cython.double, north: cython.double, up: cython.double) -> None:
        squared = east**2 + north**2 + up**2
        if 1e-18 < squared < self.distance**2:
            self.distance = sqrt(squared)
            self.away_x, self.away_y, self.away_z = (
                east / self.distance,
                north / self.distance,
                up / self.distance,
            )
