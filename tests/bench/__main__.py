"""Entry point for `python3 tests/bench SUITE`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Python put this folder on the path; the package is found from its parent.
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    from bench.cli import main

    sys.exit(main())
