#!/usr/bin/env python
"""Django's commands, the same as `callboard manage`."""

import sys

from config.cli import main

if __name__ == "__main__":
    main(["manage", *sys.argv[1:]])
