"""JSON as it travels: its shapes, its errors and its pages. Every app uses these."""
