"""The real `callboard` process, on a free port and cut off from the machine's keys and data."""

import os
import socket
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

import httpx

from config.env import Environment

CALLBOARD = Path(sysconfig.get_path("scripts")) / "callboard"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def isolated_environment(folder):
    """Variables that keep every file in `folder` and point every provider at a closed port."""
    closed = f"http://127.0.0.1:{free_port()}/v1"
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name not in Environment.model_fields
        and name != "PYTHONDONTWRITEBYTECODE"  # or each process compiles the project again
        and not name.startswith("CELERY_")
        and not name.lower().endswith("_proxy")
    }
    return inherited | {
        "AGENT_DB_PATH": str(folder / "agent.db"),
        "AGENT_TASK_LOG_PATH": str(folder),
        "AGENT_SECRETS_DIR": str(folder / "secrets"),
        **{name: closed for name in Environment.model_fields if name.endswith("_BASE_URL")},
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
    }


class Callboard:
    """`with Callboard(tmp_path, env={...}) as server: server.http.get("/health")`"""

    def __init__(self, folder, env=None, command=(CALLBOARD,)):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = isolated_environment(self.folder) | {"AGENT_PORT": str(self.port)}
        self.env |= {name: str(value) for name, value in (env or {}).items()}
        self.command = list(command)
        self.process = None
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self._console = self.folder / "console.txt"

    @property
    def output(self):
        """All that the process has printed since it last started."""
        return self._console.read_text(encoding="utf-8", errors="replace")

    def start(self, timeout=90):
        with self._console.open("wb") as console:
            self.process = subprocess.Popen(
                self.command, cwd=self.folder, env=self.env, stdout=console, stderr=console
            )
        deadline = time.monotonic() + timeout
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.http.get("/health")
            except httpx.TransportError:
                time.sleep(0.02)
            else:
                return self
        self.kill()
        raise RuntimeError(f"callboard did not start:\n{self.output}")

    def run(self, *arguments):
        """Run another `callboard` command on the same data, and wait for it."""
        return subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=self.env | {"PYTHONIOENCODING": "utf-8"},
            capture_output=True,
            encoding="utf-8",
            timeout=90,
            check=False,
        )

    def stop(self):
        """Ask it to stop, and return its exit code."""
        self.process.terminate()
        try:
            return self.process.wait(10)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def restart(self):
        """Kill it without warning, then start it on the same port and data."""
        self.kill()
        return self.start()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        sys.stderr.write(self.output)  # pytest shows it if the test failed
