"""How Callboard runs: as one process on SQLite, or as a studio on PostgreSQL and Redis."""
