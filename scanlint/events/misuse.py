"""Events of symbolic tensors treated as plain Python or NumPy values."""
