"""The test arena and the character viewer."""
