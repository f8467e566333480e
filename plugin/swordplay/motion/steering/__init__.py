"""Choosing the velocity that each fighter wants."""
