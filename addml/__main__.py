"""`python -m addml` is the `addml` command."""

import sys

from addml.cli import main

if __name__ == "__main__":
    sys.exit(main())
