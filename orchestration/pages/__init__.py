"""The dashboard's pages for agents, reviews and runs."""
