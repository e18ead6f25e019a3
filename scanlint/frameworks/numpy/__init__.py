"""The NumPy that prepares data."""
