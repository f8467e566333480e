"""Marker files, marker lists and text keys."""
