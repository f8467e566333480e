"""Combat decisions."""
