"""What `swordplay weapons` measures, and its picture."""
