"""Python itself, run on abstract values."""
