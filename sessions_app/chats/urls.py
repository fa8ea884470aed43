from django.urls import path

from sessions_app.chats import views

urlpatterns = [
    path("v1/chats", views.Chats.as_view()),
    path("v1/chats/<str:chat_id>", views.OneChat.as_view()),
    path("v1/chats/<str:chat_id>/history", views.history),
    path("v1/chats/<str:chat_id>/details", views.Details.as_view()),
]
