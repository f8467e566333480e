"""Reading and editing the TOML files that people type."""
