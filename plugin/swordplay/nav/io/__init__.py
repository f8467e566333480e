"""The navmesh file."""
