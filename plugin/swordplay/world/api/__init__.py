"""The topics of `World`. Each checks its arguments and hands them to the simulation."""
