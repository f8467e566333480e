"""The keyboard, the mouse and gamepads, read as named actions."""
