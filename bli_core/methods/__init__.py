"""The translation methods and their registry."""
