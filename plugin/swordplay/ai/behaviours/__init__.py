"""What a fighter under AI can be doing."""
