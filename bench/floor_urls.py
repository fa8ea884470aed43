"""The floor's route comes first, so that it pays nothing for the product's routing."""

from django.db import transaction
from django.urls import path
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from config import urls
from sessions_app.chats.models import Entry


@api_view(["POST"])
def floor(request: Request) -> Response:
    with transaction.atomic():
        for _ in range(3):
            Entry.objects.create(chat_id=request.data["chatId"], summary=request.data["prompt"])
    return Response({})


urlpatterns = [path("v1/floor", floor), *urls.urlpatterns]
