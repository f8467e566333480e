"""Recording a game's inputs, and playing them again."""
