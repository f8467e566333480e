"""Turning a graph and a rig into the flat tables that kernels run."""
