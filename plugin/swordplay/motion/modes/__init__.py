"""How a wanted velocity moves a body: on the navmesh, in water, in the air, or not at all if it is driven."""
