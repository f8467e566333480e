"""Baking a navmesh and finding paths over it."""
