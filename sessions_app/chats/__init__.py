"""Chats and their history. Other code goes through `service` and listens to `signals`."""
