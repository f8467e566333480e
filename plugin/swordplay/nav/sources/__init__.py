"""Reading levels: from scene graphs, files and arrays to one Geometry."""
