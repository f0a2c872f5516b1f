"""`python -m addml` is the `addml` command."""

import sys

from addml.cli import run

if __name__ == "__main__":
    sys.exit(run())
