import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from config.access.roles import Role, create_user
from config.runtime.database import migrate_if_needed


class Command(BaseCommand):
    help = "Add an account. Without a password it can call with tokens but cannot log in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument(
            "--role", type=str.lower, choices=[role.value for role in Role], default=Role.DESIGNER
        )
        parser.add_argument("--password", help="At a terminal, leave it out to be asked.")

    def handle(self, *args: object, **options: Any) -> str:
        migrate_if_needed()
        name, role = User.normalize_username(options["name"].strip()), Role(options["role"])
        password = options["password"]
        if password and role is Role.AGENT:
            raise CommandError("An agent cannot log in, so it takes no password.")
        try:
            User(username=name).clean_fields(exclude=["password"])
            if User.objects.filter(username__iexact=name).exists():
                raise CommandError(f"There is already a user {name}. Change it in the admin.")
            if password is None and role is not Role.AGENT and sys.stdin.isatty():
                password = _ask()
            if password:
                validate_password(password)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        create_user(name, role, password or None)
        return f"Added the {role} {name}."


def _ask() -> str:
    password = getpass("Password (empty for tokens only): ")
    if password and password != getpass("Again: "):
        raise CommandError("The two passwords differ.")
    return password
