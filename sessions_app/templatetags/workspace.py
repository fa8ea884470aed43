"""The Workspace shows one session's buttons twice: on its card and beside its values."""

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_block_tag
def second_copy(content: SafeString) -> SafeString:
    """Gives the enclosed buttons ids of their own, which is how focus survives a redraw."""
    return mark_safe(content.replace('<button id="', '<button id="second-'))
