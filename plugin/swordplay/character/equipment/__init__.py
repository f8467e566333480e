"""What a character holds and strikes with."""
