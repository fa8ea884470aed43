"""Install Callboard as users do, outside the checkout, and use each copy."""

import subprocess
import tempfile
from pathlib import Path

from tests.process import Callboard

CHECKOUT = Path(__file__).resolve().parent.parent
REQUEST = {"prompt": "move up 50", "context": {"selection": ["Rock"]}}
PAGES = ["/health", "/admin/", "/static/admin/css/base.css", "/v1/schema", "/v1/docs"]


def uv(*arguments, cwd):
    subprocess.run(["uv", "--quiet", *arguments], cwd=cwd, check=True)


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in found}


def check_plugin(server, project):
    project.write_text("{}", encoding="utf-8")
    done = server.run("install-plugin", project, "--url", server.url)
    assert done.returncode == 0, done.stderr
    assert files(project.parent / "Plugins") == files(CHECKOUT / "unreal_plugin")


def check(requirement, folder):
    folder.mkdir()
    uv("venv", "venv", cwd=folder)
    uv("pip", "install", "--python", "venv", requirement, cwd=folder)
    # With the checkout on its path, a copy that lacks files would still work.
    server = Callboard(folder / "run", {"PYTHONPATH": ""}, [folder / "venv/bin/callboard"])
    with server:
        for page in PAGES:
            assert server.http.get(page).status_code == 200, page
        (action,) = server.http.post("/v1/task/plan", json=REQUEST).json()["plan"]["actions"]
        assert action["params"]["deltaLocation"] == {"x": 0, "y": 0, "z": 50}, action
    check_plugin(server, folder / "Game.uproject")
    print(f"The {folder.name} install works.", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        uv("build", "--out-dir", scratch / "dist", cwd=CHECKOUT)
        (wheel,) = scratch.glob("dist/*.whl")
        check(wheel, scratch / "wheel")
        check(f"git+{CHECKOUT.as_uri()}", scratch / "git")
