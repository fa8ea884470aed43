"""The workspace: a chat beside its level."""
