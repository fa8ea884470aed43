"""Real PostgreSQL and Redis servers on free loopback ports, and a studio that runs on them."""

import contextlib
import os
import re
import secrets
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import psycopg
import redis

from tests.process import CALLBOARD, Callboard, free_port

MANUAL = Path(__file__).parents[1] / "docs/studio.md"


def wait_for(condition, what="the condition", timeout=60):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.05)
    return value


class _Server:
    """`with Server(folder) as server:` starts it, and ends it afterwards."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.process = None

    def restart(self):
        self.kill()
        return self.start()

    def kill(self):
        """Without warning, children included."""
        if not self.process or self.process.poll() is not None:
            return
        parent = psutil.Process(self.process.pid)
        parent.suspend()  # so that it starts no more
        children = parent.children(recursive=True)
        for process in [parent, *children]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        wait_for(lambda: not any(map(_is_running, children)), "its children to end")

    @contextlib.contextmanager
    def hung(self):
        """It accepts connections, and answers nothing."""
        process = psutil.Process(self.process.pid)
        process.suspend()
        try:
            yield
        finally:
            process.resume()

    def _launch(self, command, answers, **options):
        log = self.folder / "server.txt"
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        wait_for(lambda: self.process.poll() is not None or answers(), command[0])
        assert self.process.poll() is None, log.read_text(encoding="utf-8")
        return self

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


def _is_running(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


class Redis(_Server):
    """It keeps nothing across a restart."""

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        return self._launch(["redis-server", *options], self._answers, cwd=self.folder)

    def _answers(self):
        with contextlib.suppress(redis.RedisError), self.client() as client:
            return client.ping()


class Postgres(_Server):
    """`url` names an empty database, and `new_database()` makes another."""

    PASSWORD = "p0stgres-pass"
    _data = None

    @property
    def url(self):
        return self.url_of("callboard")

    def url_of(self, name):
        return f"postgres://callboard:{self.PASSWORD}@127.0.0.1:{self.port}/{name}"

    def new_database(self, name=None):
        name = name or f"callboard_{secrets.token_hex(4)}"
        self.query(f"CREATE DATABASE {name}", url=self.url_of("postgres"))
        return self.url_of(name)

    def query(self, sql, url=None):
        with psycopg.connect(url or self.url, autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else None

    def start(self):
        first = self._data is None
        if first:
            self._initialise()
        options = ["-D", self._data / "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        command = [postgres_program("postgres"), *options, "-c", "fsync=off"]
        self._launch(command, self._answers, cwd=self._data, **_unprivileged())
        if first:
            self.new_database("callboard")
        return self

    def _initialise(self):
        # Not in `folder`: pytest's are closed to the account that root must run PostgreSQL as.
        self._data = Path(tempfile.mkdtemp(prefix="callboard-postgres-"))
        (self._data / "password").write_text(self.PASSWORD, encoding="ascii")
        if account := _unprivileged():
            for path in (self._data, self._data / "password"):
                shutil.chown(path, account["user"])
        options = ["-U", "callboard", "--pwfile=password", "-A", "scram-sha-256", "--no-sync"]
        command = [postgres_program("initdb"), *options, "-E", "UTF8", "--locale=C.UTF-8", "data"]
        subprocess.run(command, cwd=self._data, check=True, stdout=subprocess.DEVNULL, **account)

    def _answers(self):
        with contextlib.suppress(psycopg.OperationalError):
            return self.query("SELECT 1", url=self.url_of("postgres"))

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self._data, ignore_errors=True)


def postgres_program(name):
    """Debian keeps them off the path."""
    found = shutil.which(name) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"), default="")
    assert found, "These tests need PostgreSQL's server installed."
    return str(found)


def _unprivileged():
    return {"user": "postgres"} if hasattr(os, "geteuid") and os.geteuid() == 0 else {}


def documented_command(role):
    """The arguments with which the manual starts `web`, `worker` or `beat`."""
    found = re.search(rf"^(?:uv run )?callboard ({role}\b.*)", MANUAL.read_text("utf-8"), re.M)
    return shlex.split(found[1], comments=True)


class Member(Callboard):
    """One process of a studio, in a folder of its own. A `web` has `url` and `http`."""

    def __init__(self, folder, role, env, arguments=()):
        super().__init__(folder, env)
        self.role = role
        self.arguments = [*documented_command(role), *arguments]
        if "--port" in self.arguments:
            self.arguments[self.arguments.index("--port") + 1] = str(self.port)

    def launch(self):
        with self._console.open("wb") as console:
            self.process = subprocess.Popen(
                [CALLBOARD, *self.arguments],
                cwd=self.folder,
                env=self.env,
                stdout=console,
                stderr=console,
            )

    def wait_until_ready(self, timeout=300):
        wait_for(
            lambda: self.process.poll() is not None or "Ctrl-C" in self.output, self.role, timeout
        )
        assert self.process.poll() is None, f"{self.role} did not start:\n{self.output}"
        return self

    def start(self, timeout=300):
        self.launch()
        return self.wait_until_ready(timeout)


class Studio:
    """`with Studio(folder, postgres.url, redis.url) as studio: studio.webs[0].http.get(...)`

    `webs`, `workers` and `beats` are lists of `Member`, each with kill, start and restart.
    """

    def __init__(self, folder, database_url, redis_url, *, webs=2, workers=1, beats=1, env=None):
        self.folder = Path(folder)
        self.env = {
            "DATABASE_URL": database_url,
            "REDIS_URL": redis_url,
            "SECRET_KEY": secrets.token_urlsafe(50),
            **(env or {}),
        }
        self.members = []
        self.webs = [self.add("web") for _ in range(webs)]
        self.workers = [self.add("worker") for _ in range(workers)]
        self.beats = [self.add("beat") for _ in range(beats)]

    def add(self, role, *arguments, env=None):
        """Another member, not yet started. It ends with the studio."""
        folder = self.folder / f"{role}-{len(self.members)}"
        self.members.append(Member(folder, role, self.env | (env or {}), arguments))
        return self.members[-1]

    def run(self, *arguments):
        """Run a `callboard` command with the studio's settings, and wait for it."""
        return Callboard(self.folder / "terminal", self.env).run(*arguments)

    def __enter__(self):
        try:
            for member in self.members:
                member.launch()
            for member in self.members:
                member.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for member in self.members:
            member.http.close()
            if member.process:
                member.kill()
                sys.stderr.write(f"--- {member.folder.name}\n{member.output}")
