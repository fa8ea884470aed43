"""Opens a database of the original server, in two steps that are each one transaction.

Before any migration, the file is backed up and the original's tables make way for ours. Then a
migration imports their rows and drops them. A run that is killed resumes at the step it was in.
"""

from sessions_app.legacy.aside import set_aside, set_aside_before_migrating
from sessions_app.legacy.importing import import_rows

__all__ = ["import_rows", "set_aside", "set_aside_before_migrating"]
