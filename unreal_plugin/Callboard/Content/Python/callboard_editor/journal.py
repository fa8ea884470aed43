"""What must outlive a crash: a file for each claim that is not yet settled.

The file holds the claim's id while we ask for work, an `unknown` result while its batch runs, and
then the real result until the server has it. So after a restart there is nothing to work out: a
bare claim is asked for again, and a result is sent as it stands.

One more file lists the latest actions that were applied, in case the server forgets them.
"""

from __future__ import annotations

import json
import os
import sys
import threading
from pathlib import Path

from .client import Json

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

    def _sync_folder(folder: Path) -> None:
        """Windows cannot open a folder, and NTFS logs a rename itself."""

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.lockf(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)

    def _sync_folder(folder: Path) -> None:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


_MOST_APPLIED = 2000


class Journal:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._writing = threading.Lock()
        self._lock_file = (folder / "lock").open("ab")
        try:
            _lock(self._lock_file.fileno())
        except OSError:
            # Both would have one id, and could be given the same batch.
            self._lock_file.close()
            raise OSError("Another editor has this project open. Disconnect that one.") from None

    def entries(self) -> list[Json]:
        """A damaged file is passed over. Its claim expires on the server, which asks a person."""
        found = []
        for path in sorted(self._folder.glob("*.json")):
            try:
                entry = json.loads(path.read_bytes())
            except ValueError:
                continue
            if isinstance(entry, dict) and entry.get("claimId") == path.stem:
                found.append(entry)
        return found

    def write(self, entry: Json) -> None:
        """Replace a claim's file whole, and return once it is on the disk."""
        self._replace(self._folder / f"{entry['claimId']}.json", entry)

    def note_applied(self, actions: list[str]) -> None:
        self._replace(self._folder / "applied", [*self._applied(), *actions][-_MOST_APPLIED:])

    def forget_applied(self, actions: list[str]) -> bool:
        """Whether any of them had been applied."""
        applied, these = self._applied(), set(actions)
        others = [action for action in applied if action not in these]
        if others != applied:
            self._replace(self._folder / "applied", others)
        return others != applied

    def _applied(self) -> list[str]:
        try:
            return list(map(str, json.loads((self._folder / "applied").read_bytes())))
        except (FileNotFoundError, ValueError, TypeError):
            return []

    def _replace(self, path: Path, entry: object) -> None:
        draft = self._folder / "draft"
        with self._writing:
            if self._lock_file.closed:
                raise OSError("The journal is closed.")
            with draft.open("wb") as file:
                file.write(json.dumps(entry).encode("ascii"))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
            _sync_folder(self._folder)

    def forget(self, claim_id: str) -> None:
        with self._writing:
            if not self._lock_file.closed:
                (self._folder / f"{claim_id}.json").unlink(missing_ok=True)

    def close(self) -> None:
        """From here on a late thread changes nothing: the files are the next connection's."""
        with self._writing:
            self._lock_file.close()
