"""Each subpackage owns its tasks; Celery finds them here."""
