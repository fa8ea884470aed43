"""A lock that is taken in order of arrival. With `threading.Lock`, a waiter can starve."""

import threading
from collections import deque


class Turns:
    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._line: deque[threading.Lock] = deque()  # the first has the turn

    def __len__(self) -> int:
        return len(self._line)

    def acquire(self, timeout: float) -> bool:
        call = threading.Lock()
        call.acquire()
        with self._guard:
            self._line.append(call)
            if self._line[0] is call:
                return True
        call.acquire(timeout=timeout)
        with self._guard:
            if self._line[0] is call:
                return True
            self._line.remove(call)
            return False

    def release(self) -> None:
        with self._guard:
            self._line.popleft()
            if self._line:
                self._line[0].release()
