"""Snapshots in memory, and saved games in files."""
