"""Runs a command with CALLBOARD_TEST_DATABASE_URL naming a throwaway PostgreSQL server."""

import os
import subprocess
import sys
import tempfile

from tests.services import Postgres

with tempfile.TemporaryDirectory() as folder, Postgres(folder) as postgres:
    variables = os.environ | {"CALLBOARD_TEST_DATABASE_URL": postgres.url}
    code = subprocess.call(sys.argv[1:], env=variables)
sys.exit(code)
