"""Paths, raycasts and the other questions that a navmesh answers."""
