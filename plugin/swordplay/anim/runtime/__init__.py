"""Running compiled graphs: states, clocks, cross-fades and markers."""
