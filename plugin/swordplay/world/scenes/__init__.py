"""Scene files, and the worlds that they describe."""
