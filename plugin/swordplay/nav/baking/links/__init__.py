"""Finding the drops and jumps that a level offers."""
