"""The dashboard. Its views call the same functions as the API."""
