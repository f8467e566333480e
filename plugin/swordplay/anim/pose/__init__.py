"""Sampling and blending poses."""
