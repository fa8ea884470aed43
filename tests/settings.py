"""The real settings, cut off from the developer's variables, .env, keys and providers.

CALLBOARD_TEST_DATABASE_URL puts the tests on PostgreSQL, in databases that they make and drop.
"""

import atexit
import contextlib
import os
import shutil
import tempfile
from pathlib import Path

from config.runtime.studio import configuration
from tests.process import isolated_environment

_folder = Path(tempfile.mkdtemp(prefix="callboard-tests-"))
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
_variables = isolated_environment(_folder)
os.environ.clear()
os.environ.update(_variables)

with contextlib.chdir(_folder):
    from config.settings import *  # noqa: F403
    from config.settings import DATABASES

if _url := os.environ.get("CALLBOARD_TEST_DATABASE_URL"):
    DATABASES["default"] = configuration.database(_url, connections=10)
    DATABASES["default"]["TEST"] = {"NAME": f"test_callboard_{os.getpid()}"}
else:
    # A file, so that tests with threads meet the same locking as users do.
    DATABASES["default"]["TEST"] = {"NAME": str(_folder / "test.db")}
EXPLICIT_SETTINGS = frozenset()
CELERY_TASK_ALWAYS_EAGER = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
