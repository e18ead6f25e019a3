"""The rules that come with scanlint, one to a file."""
