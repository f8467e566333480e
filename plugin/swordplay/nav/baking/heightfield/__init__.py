"""From triangles to the cells of one tile in which a body can stand."""
