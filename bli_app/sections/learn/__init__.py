"""The chapters of the guided tour."""
