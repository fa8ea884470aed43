"""Stored runs: `service` starts and cancels them, and `worker` takes them step by step."""
