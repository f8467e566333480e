"""What `swordplay check` looks at."""
