"""Where the server is, and who this editor is to it."""

from __future__ import annotations

import hashlib
import json
import os
import re
import socket
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

DEFAULT_URL = "http://127.0.0.1:4317"


class BadSetting(Exception):
    """Its text names the setting and the cure."""


@dataclass(frozen=True)
class Settings:
    project: str
    editor_id: str
    folder: Path
    url: str
    token: str = field(repr=False)

    @classmethod
    def read(cls, project: str, project_folder: Path, saved_folder: Path) -> Settings:
        """The environment wins over the file, as it does on the server."""
        folder = saved_folder / "Callboard"
        stored = read_file(folder / "settings.json")
        url = os.environ.get("CALLBOARD_URL", "").strip() or stored.get("url") or DEFAULT_URL
        token = (os.environ.get("CALLBOARD_TOKEN", "").strip() or stored.get("token", "")).strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise BadSetting("The token has a space or an unusual character. Paste it again.")
        return cls(project, _editor_id(project, project_folder), folder, clean_url(url), token)


def read_file(path: Path) -> dict[str, str]:
    try:
        stored = json.loads(path.read_bytes())  # from bytes it reads a BOM and UTF-16 too
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise BadSetting(f"{path} cannot be read: {error}") from None
    if not isinstance(stored, dict) or not all(
        key in ("url", "token") and isinstance(value, str) for key, value in stored.items()
    ):
        raise BadSetting(f'{path} may hold only {{"url": "...", "token": "..."}}.')
    return stored


def clean_url(typed: str) -> str:
    """The server's address, from one that was typed or copied out of a browser."""
    text = typed.strip().strip("\"'")
    try:
        parts = urlsplit(text if "://" in text else f"http://{text}")
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        sound = False
    if not sound or not re.fullmatch(r"[!-~]+", text) or "@" in parts.netloc:
        raise BadSetting(f"The server's address must look like {DEFAULT_URL}.")
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}"


def _editor_id(project: str, folder: Path) -> str:
    """Stable for one person's copy of a project, and stored nowhere that could be copied."""
    machine = socket.gethostname().partition(".")[0]  # the domain changes with the network
    place = "\n".join([machine, str(Path.home()), os.path.normcase(folder.resolve())])
    digest = hashlib.sha256(place.encode("utf-8", "backslashreplace")).hexdigest()
    name = "-".join(re.findall(r"[A-Za-z0-9]+", project))[:60] or "editor"
    return f"{name}-{digest[:10]}"
