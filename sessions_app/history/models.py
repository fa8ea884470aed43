from django.db import models

from sessions_app.gate.models import Session

TERM_LENGTH = 80


class SessionTerm(models.Model):
    """A word or a fact by which a session is found. `history.index` keeps these."""

    term = models.CharField(max_length=TERM_LENGTH)
    session = models.ForeignKey(Session, models.CASCADE, related_name="+", db_index=False)
    at = models.DateTimeField(help_text="When the session began, so that one index gives a page.")

    class Meta:
        db_table = "session_terms"
        indexes = [models.Index(fields=["term", "-at"], name="terms_newest_first")]
        constraints = [models.UniqueConstraint("session", "term", name="one_term_a_session")]

    def __str__(self) -> str:
        return self.term
