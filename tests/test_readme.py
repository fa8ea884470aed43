import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links(page):
    found = map(urlsplit, re.findall(r"\]\(([^)\s]+)\)", prose(page)))
    return [
        ((page.parent / (link.path or page.name)).resolve(), link.fragment)
        for link in found
        if not link.scheme
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.+)$", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) - {target for target, _ in links(PAGES[0])} == set()


def test_the_readmes_request_gives_a_plan(api):
    line = re.search(r"^curl .*", PAGES[0].read_text(encoding="utf-8"), flags=re.MULTILINE)
    _, url, *_, body = shlex.split(line[0])
    (action,) = api.post(urlsplit(url).path, body.encode()).json()["plan"]["actions"]
    assert action["params"]["actorNames"] == ["Rock"]
    assert action["params"]["deltaLocation"] == {"x": 0, "y": 0, "z": 50}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_is_chained_in_a_way_that_windows_powershell_refuses(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    assert not re.search(r"&&|\|\|", "".join(blocks))
