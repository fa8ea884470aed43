"""Times a character's reply after a short and a long history: python -m bench.characters"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

import django

FEW, MANY, ROUNDS, LIMIT = 10, 100_000, 200, 1.25


def measure() -> bool:
    from django.core.management import call_command
    from django.db import transaction

    from social import language
    from tests.conftest import Api
    from tests.social.talking import BATTLE, Game, fill

    call_command("migrate", verbosity=0)
    games = {count: Game(Api(), user=str(count)) for count in (FEW, MANY)}
    times: dict[int, list[float]] = {count: [] for count in games}
    for count, game in games.items():
        game.say(BATTLE[0])
        fill(game.user, count - 1)
    for _ in range(ROUNDS):
        for count, game in games.items():
            with transaction.atomic():  # rolled back, so that ten messages stay ten
                start = time.perf_counter()
                game.say(BATTLE[1])
                times[count].append(1000 * (time.perf_counter() - start))
                transaction.set_rollback(True)
    few, many = (statistics.median(times[count]) for count in (FEW, MANY))
    print(
        f"{language.method()}: {few:.1f} ms after {FEW} messages, {many:.1f} ms after {MANY:,}; "
        f"ratio {many / few:.2f} (limit {LIMIT})"
    )
    return many / few <= LIMIT


def main() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        os.environ["AGENT_DB_PATH"] = str(Path(folder) / "agent.db")
        os.environ["AGENT_TASK_LOG_PATH"] = os.environ["AGENT_SECRETS_DIR"] = folder
        os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
        django.setup()
        return 0 if measure() else 1


if __name__ == "__main__":
    sys.exit(main())
