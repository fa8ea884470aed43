from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from config.models import Token
from config.runtime.database import migrate_if_needed


class Command(BaseCommand):
    help = "Revoke a token. Its next request is refused, and its websockets are closed."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("token", help="Its number in `list_users`, or the token itself.")

    def handle(self, *args: object, **options: Any) -> str:
        migrate_if_needed()
        given = options["token"].strip()
        is_number = given.isdecimal() and len(given) < 10
        tokens = Token.objects.filter(pk=given) if is_number else Token.objects.with_secret(given)
        if (token := tokens.first()) is None:
            raise CommandError("There is no such token. `callboard manage list_users` lists them.")
        tokens.revoke()
        return f"Revoked token {token.pk} of {token.user}."
