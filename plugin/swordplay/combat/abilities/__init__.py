"""Abilities, and the effects that last a while on a fighter."""
