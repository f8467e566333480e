"""Finding the closed solids of a level, so that no ground is made inside them."""
