"""Readers of models and markers. Each returns plain data."""
