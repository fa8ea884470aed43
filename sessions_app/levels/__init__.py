"""The editors that have registered, and the level that each has open."""
