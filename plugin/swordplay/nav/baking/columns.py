"""The columns and codes of the arrays that the bake's kernels share.

A compiled kernel reads the same names from `columns.pxd`, as constants.
"""

# Heights are whole steps above a datum far beneath any level, so that 0 can mean "none".
STEPS_A_METRE = 500
DATUM = 600_000_000  # the height of z = 0
SKY = 2_000_000_000

# What a triangle does. A shell is part of a closed solid; a door's face is the lid of its box.
# A REDUNDANT one is dropped before any kernel sees it.
SURFACE, TWO_SIDED, SHELL, INSIDE_OUT_SHELL, WATER_FACE, DOOR_FACE, REDUNDANT = range(7)

# A span is a solid stretch of one column of cells. TREAD is its highest walkable face, CENTRE its
# highest face at the middle of the cell, ABOVE the next span up, COLUMN its cell. Span 0 means "none".
# CEILING is the LOW of the span above, or 0 if no body can stand on this one.
LOW, HIGH, TREAD, CENTRE, AREA, ABOVE, COLUMN, CEILING, SPAN_COLUMNS = range(9)

# A mark says something of the heights from BOTTOM to TOP at the middle of a cell.
BOTTOM, TOP, MEANING, EARLIER, MARK_COLUMNS = range(5)
IN_HOLLOW, IN_SOLID, IN_WATER, IN_DOOR = -1, 1, 2, 3

# A floor is the top of a span: its neighbours, and the nearest cell in which no body can stand,
# with the SOURCE floor that is in or beside that cell.
EAST, NORTH, WEST, SOUTH, GAP, OBSTACLE_X, OBSTACLE_Y, SOURCE, FLOOR_COLUMNS = range(9)
DROP = -1  # in place of a neighbour

# A half-edge leaves CORNER with its face on the left. A corner is named after the half-edge that
# first left it along the outline, and that half-edge's row holds its X and Y and a FLOOR that
# touches it.
NEXT, PREVIOUS, TWIN, CORNER, X, Y, FLOOR, EDGE_COLUMNS = range(8)

# In TWIN, what lies beyond an edge of the outline. A tile's border is TO_TILE less the area beyond.
REMOVED, TO_WALL, TO_AREA, TO_TILE = -1, -2, -3, -4
