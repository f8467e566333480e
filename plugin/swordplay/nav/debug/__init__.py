"""Seeing a navmesh, and why a way through it is closed."""
