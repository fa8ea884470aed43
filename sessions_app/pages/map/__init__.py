"""The level as pages show it, and what a plan does to it."""
