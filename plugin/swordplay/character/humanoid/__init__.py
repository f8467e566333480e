"""Finding the standard bones of a humanoid in any skeleton."""
