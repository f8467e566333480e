"""The world, its fighters, scenes and replays."""
