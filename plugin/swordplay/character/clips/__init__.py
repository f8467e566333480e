"""What a character's clips are for, and what is measured from them."""
