"""Bake a navmesh from triangles and find a path round a hole, with no fighters and no window."""

from swordplay import nav

# Three strips of floor in the shape of a U. A NodePath or a glTF, OBJ, egg or bam file works too.
vertices, triangles = [], []
for west, south, east, north in [(0, 0, 3, 10), (3, 7, 7, 10), (7, 0, 10, 10)]:
    first = len(vertices)
    vertices += [(west, south, 0), (east, south, 0), (east, north, 0), (west, north, 0)]
    triangles += [(first, first + 1, first + 2), (first, first + 2, first + 3)]

mesh = nav.bake((vertices, triangles), radius=0.4)
path = mesh.find_path((1.5, 1, 0), (8.5, 1, 0))
print(mesh)
print(f"The path is {path.status}:")
print(path.points.round(2))
