"""The database back end of studio mode."""
