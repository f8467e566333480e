"""Reading FBX files, binary and text, with ufbx."""
