"""`python -m scanlint`."""

from scanlint.cli import main

main(prog_name="scanlint")
