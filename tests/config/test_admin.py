import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.urls import reverse

OURS = [model for model in apps.get_models() if not model.__module__.startswith("django.")]


@pytest.mark.parametrize("model", [*OURS, User, Group])
def test_every_model_can_be_listed_and_searched_without_a_login(api, model):
    page = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    assert admin.site.get_model_admin(model).search_fields
    assert api.get(page).status_code == api.get(page, {"q": "rock"}).status_code == 200
