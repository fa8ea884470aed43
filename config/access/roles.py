"""The four roles, as Django's groups and flags."""

import contextlib
from enum import StrEnum

from django.contrib.auth.models import Group, Permission, User
from django.contrib.contenttypes.models import ContentType
from django.db import DEFAULT_DB_ALIAS, DatabaseError, transaction

from sessions_app.callers import AGENT_NAME
from sessions_app.gate.models import Session

APPROVERS = "approvers"
AGENTS = "agents"


class Role(StrEnum):
    DESIGNER = "designer"
    APPROVER = "approver"
    AGENT = "agent"
    ADMIN = "admin"


_GROUPS = {Role.APPROVER: APPROVERS, Role.AGENT: AGENTS}


def create_groups(using: str = DEFAULT_DB_ALIAS, **_: object) -> None:
    # A partial migration may leave no tables. Django makes the gate's permissions only later.
    with contextlib.suppress(DatabaseError), transaction.atomic(using):
        ((codename, name),) = Session._meta.permissions
        kind, _new = ContentType.objects.using(using).get_or_create(
            app_label=Session._meta.app_label, model=Session._meta.model_name
        )
        decide, _new = Permission.objects.using(using).get_or_create(
            content_type=kind, codename=codename, defaults={"name": name}
        )
        groups = Group.objects.using(using)
        groups.get_or_create(name=APPROVERS)[0].permissions.add(decide)
        groups.get_or_create(name=AGENTS)


@transaction.atomic
def create_user(name: str, role: Role = Role.DESIGNER, password: str | None = None) -> User:
    is_admin = role is Role.ADMIN
    user = User.objects.create_user(name, None, password, is_staff=is_admin, is_superuser=is_admin)
    if role in _GROUPS:
        create_groups()  # an admin may have deleted one
        user.groups.add(Group.objects.get(name=_GROUPS[role]))
    return user


def role_of(user: User) -> Role:
    """Being an agent outweighs everything else that an account was given."""
    groups = {group.name for group in user.groups.all()}
    if AGENTS in groups:
        return Role.AGENT
    if user.is_superuser:
        return Role.ADMIN
    return Role.APPROVER if APPROVERS in groups else Role.DESIGNER


def is_agent(user: User) -> bool:
    if not hasattr(user, AGENT_NAME):
        act_as(user, agent=user.username if user.groups.filter(name=AGENTS).exists() else "")
    return bool(getattr(user, AGENT_NAME))


def act_as(user: User, *, agent: str) -> User:
    """Mark this copy of an account as the named agent or, with no name, as a person."""
    setattr(user, AGENT_NAME, agent)
    if agent:
        user.is_superuser = user.is_staff = False  # Django asks no back end about a superuser
    return user
