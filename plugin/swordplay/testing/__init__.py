"""A pytest plugin for testing fights without a window."""
