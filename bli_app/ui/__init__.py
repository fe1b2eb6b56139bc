"""Streamlit controls and the state of one browser."""
