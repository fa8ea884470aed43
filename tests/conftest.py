import json
import os

import hypothesis
import keyring
import pytest
from django.apps import apps
from django.core import serializers
from django.db import transaction
from django.db.models.signals import post_migrate
from django.test import Client
from keyring.backend import KeyringBackend
from keyring.errors import PasswordDeleteError

pytest_plugins = ["tests.browser", "tests.on_sqlite"]

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


class Api:
    """Calls the API as the plugin does: JSON, with no cookie, token or Origin.

    A body of bytes is sent as it is. Keywords go to Django's test client.
    """

    def __init__(self):
        self.client = Client(enforce_csrf_checks=True, headers={"host": "127.0.0.1:4317"})

    def request(self, method, path, body=None, content_type="application/json", **extra):
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body, indent="\t").encode()
        return self.client.generic(method, path, body, content_type, **extra)

    def get(self, path, query=None, **extra):
        return self.client.get(path, query, **extra)

    def post(self, path, body=None, **extra):
        return self.request("POST", path, body, **extra)

    def put(self, path, body=None, **extra):
        return self.request("PUT", path, body, **extra)

    def patch(self, path, body=None, **extra):
        return self.request("PATCH", path, body, **extra)

    def delete(self, path, body=None, **extra):
        return self.request("DELETE", path, body, **extra)


class FakeKeyring(KeyringBackend):
    priority = 1

    def __init__(self):
        super().__init__()
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def delete_password(self, service, username):
        if self.passwords.pop((service, username), None) is None:
            raise PasswordDeleteError(username)


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Puts the characters that migrations made back after each flush.

    A transactional test ends with one, and a worker may take other tests after it.
    """
    social = apps.get_app_config("social")
    models = [apps.get_model("avatar.Avatar"), *social.get_models()]
    with django_db_blocker.unblock():
        rows = serializers.serialize("json", [row for m in models for row in m.objects.all()])

    def restore(**_):
        with transaction.atomic():
            for row in serializers.deserialize("json", rows):
                row.save()

    post_migrate.connect(restore, sender=social)
    yield
    post_migrate.disconnect(restore, sender=social)


@pytest.fixture
def api(db):
    return Api()


@pytest.fixture
def owner(db):
    from config.callers import owner

    return owner()


@pytest.fixture(autouse=True)
def fake_keyring():
    backend = FakeKeyring()
    keyring.set_keyring(backend)
    return backend


@pytest.fixture(autouse=True)
def _fresh_data(settings, tmp_path):
    from config.callers import forget_owner

    settings.DATA_DIR = settings.AGENT_TASK_LOG_PATH = tmp_path
    settings.AGENT_SECRETS_DIR = tmp_path / "secrets"
    forget_owner()  # a rolled-back change sends no signal


def pytest_sessionfinish(session):
    """In CI everything is installed, so a skipped test is a test that silently stopped running."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI", "").lower() == "true" and reporter.stats.get("skipped"):
        reporter.write_line("\nNo test may be skipped in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
