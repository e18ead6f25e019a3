"""Rules that serve both frameworks."""
