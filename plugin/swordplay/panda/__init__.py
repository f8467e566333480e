"""The glue to a running Panda3D game: the task, the messenger and sound."""
