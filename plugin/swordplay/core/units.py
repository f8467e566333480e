"""Physical constants that several systems share."""

GRAVITY = 9.81  # m/s²
