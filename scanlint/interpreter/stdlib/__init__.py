"""Models of the builtins and of the standard library. These take the interpreter itself as their context."""
