from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from config.models import Token
from config.runtime.database import migrate_if_needed


class Command(BaseCommand):
    help = "Print a new bearer token for a user. It is shown once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--name", default="", help="What the token is for.")
        parser.add_argument(
            "--agent", action="store_true", help="It proposes for the user and never approves."
        )

    def handle(self, *args: object, **options: Any) -> str:
        migrate_if_needed()
        user = User.objects.filter(username=options["user"].strip(), is_active=True).first()
        if user is None:
            raise CommandError(
                f"There is no active user {options['user']}. "
                "Add one with `callboard manage create_user NAME`."
            )
        try:
            return Token.objects.issue(user, options["name"].strip(), agent=options["agent"])
        except ValidationError as error:
            raise CommandError(f"--name: {' '.join(error.messages)}") from None
