"""From files to syntax trees, and from nodes back to positions."""
