"""Whose a bearer token is, and with which rights."""

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from config.access.roles import AGENTS, act_as
from config.models import Token
from sessions_app.callers import IS_DEPUTY


def caller_for(secret: str) -> User | None:
    in_agents = Exists(
        User.groups.through.objects.filter(user=OuterRef("user"), group__name=AGENTS)
    )
    valid = Token.objects.with_secret(secret).filter(revoked_at=None, user__is_active=True)
    for token in valid.select_related("user").annotate(in_agents=in_agents):
        is_agent = token.agent or vars(token)["in_agents"]
        setattr(token.user, IS_DEPUTY, token.agent and not vars(token)["in_agents"])
        return act_as(token.user, agent=(token.name or token.user.username) if is_agent else "")
    return None
