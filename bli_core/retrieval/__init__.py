"""Finding translations in a shared space, and checking that space without a dictionary."""
