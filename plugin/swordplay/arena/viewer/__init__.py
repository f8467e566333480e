"""`swordplay view`: a character's clips, with markers that can be dragged and saved."""
