"""Turning triangles into tiles of convex polygons. `baker.py` lists the stages."""
