"""Unpacks the published packages that the benchmarks lint."""

import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
STORE = Path(os.environ.get("SCANLINT_PACKAGES", HERE.parent / ".packages")).resolve()


def unpacked(listing: str) -> Path:
    """A folder with one subfolder for each line of `benchmarks/<listing>.txt`."""
    root = STORE / listing
    for requirement in (HERE / f"{listing}.txt").read_text().splitlines():
        folder = root / requirement.replace("==", "-")
        if not requirement.startswith("#") and not folder.exists():
            install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
            subprocess.run([*install, "--target", str(folder), requirement], check=True)
    return root


if __name__ == "__main__":
    print(unpacked(sys.argv[1]))
