"""What every part shares: errors, events, files, the clock and the bodies."""
