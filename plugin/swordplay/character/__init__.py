"""Characters, their files, and guessing roles, masks and markers."""
