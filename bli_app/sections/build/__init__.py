"""The parts of the page that builds a dictionary."""
