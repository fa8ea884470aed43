"""Studio mode: what joins separate processes through PostgreSQL and Redis."""
