"""An animation graph as its author wrote it, and the checks on it."""
