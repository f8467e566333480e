"""Playback, masks, poses and the animation state graph."""
