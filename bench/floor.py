"""Callboard with one more route, the floor: a DRF view that only writes three rows."""

import os

from django.conf import settings

if __name__ == "__main__":
    from config.cli import main

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    settings.ROOT_URLCONF = "bench.floor_urls"
    main()
