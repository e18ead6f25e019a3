"""Typed facts that the interpreter and the models record, and that rules judge."""
