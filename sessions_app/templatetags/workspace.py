"""The Workspace shows one session's buttons twice: on its card and beside its values."""

import re

from django import template
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

_ID = re.compile(r' id="| hx-include="#')


@register.simple_block_tag
def second_copy(content: SafeString) -> SafeString:
    """Gives the enclosed controls ids of their own, which is how focus survives a redraw."""
    return mark_safe(_ID.sub(r"\g<0>second-", content))
