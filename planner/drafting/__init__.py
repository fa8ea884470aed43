"""Asks a model for a plan, and hands on only one that is valid."""

from planner.drafting.rounds import Draft, draft

__all__ = ["Draft", "draft"]
