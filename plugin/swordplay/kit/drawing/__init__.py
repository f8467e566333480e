"""Text, boxes and unlit shapes that are drawn anew in each frame."""
