"""The parts of the Asymmetry page."""
