"""Inverse kinematics: feet on the ground, a turned head and both hands on a grip. It is all cosmetic."""
