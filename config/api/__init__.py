"""What every API route shares: JSON in and out, errors, authentication and the schema."""
