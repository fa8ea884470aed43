from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError

from config.models import Token
from config.runtime.database import migrate_if_needed


class Command(BaseCommand):
    help = "Print a new bearer token for a user. It is shown once; revoke it in the admin."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        parser.add_argument("--name", default="", help="What the token is for.")

    def handle(self, *args: object, **options: Any) -> str:
        migrate_if_needed()
        user = User.objects.filter(username=options["user"], is_active=True).first()
        if user is None:
            raise CommandError(
                f"There is no active user {options['user']}. "
                "Add one in the admin, or with `callboard manage createsuperuser`."
            )
        return Token.objects.issue(user, options["name"])
