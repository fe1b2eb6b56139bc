"""Plotly figures, as pure functions of analyses."""
