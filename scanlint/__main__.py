"""The process's entry point, for the `scanlint` command and `python -m scanlint`."""

import atexit
import gc

# Objects made between two collections. Nearly all that imports and an analysis make lives until they end.
COLLECTION_INTERVAL = 500_000


def run() -> None:
    gc.set_threshold(COLLECTION_INTERVAL)
    atexit.register(gc.freeze)
    from scanlint.cli import main

    main(prog_name="scanlint")


if __name__ == "__main__":
    run()
