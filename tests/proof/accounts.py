"""Accounts for a studio, made with the documented commands."""


def sign_up(studio, role):
    """The request headers of a new account with that role."""
    for command in (("create_user", role, "--role", role), ("create_token", role)):
        done = studio.run("manage", *command)
        assert done.returncode == 0, done.stderr
    return {"Authorization": f"Bearer {done.stdout.strip()}"}
