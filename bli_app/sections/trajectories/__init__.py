"""The parts of the Trajectories page."""
