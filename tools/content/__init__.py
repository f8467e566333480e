"""The built-in art and sound, as code. Everything is drawn in metres, Z up, facing +Y."""
