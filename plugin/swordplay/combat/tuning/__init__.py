"""The numbers that a designer tunes, and the file that holds them."""
