"""Events of names and call forms that only some releases have."""
