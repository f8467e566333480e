"""A baked navmesh, and the changes that a game makes to it."""
