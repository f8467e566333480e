"""From the cells in which a body can stand to convex polygons."""
