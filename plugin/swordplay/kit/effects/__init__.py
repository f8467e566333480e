"""What blows, abilities and effects look like."""
