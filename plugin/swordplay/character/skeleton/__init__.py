"""What a skeleton's shape says: body parts, size and facing."""
