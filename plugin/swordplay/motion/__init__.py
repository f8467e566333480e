"""Path following, avoidance and stuck detection."""
