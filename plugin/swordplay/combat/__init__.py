"""The attack controller, weapons, hits and projectiles."""
