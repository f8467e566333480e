"""`Fighter`, one topic to a module. Each checks its arguments and hands them to a component."""
