"""The planted-fault benchmark: working programs, one-edit faults, and how many of them scanlint finds."""
