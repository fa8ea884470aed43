import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from planner.scene import reference
from planner.scene.properties import PROPERTIES

MARKER = "<!-- The rest is written by `callboard manage generate_commands`. -->"
PLUGIN_TABLE = "unreal_plugin/Callboard/Content/Python/callboard_editor/engine/properties.json"


class Command(BaseCommand):
    help = "Write the commands' JSON schema, their tables in commands.md, and the plugin's table."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="write nothing; fail if stale")
        parser.add_argument("--folder", type=Path, default=Path("docs"), help="default: docs")

    def handle(self, *args: Any, check: bool, folder: Path, **options: Any) -> None:
        if not folder.is_dir():
            raise CommandError(
                f"There is no folder {folder}; run this in a checkout, or pass --folder."
            )
        page, schema = folder / "commands.md", folder / "ue-tool-command.schema.json"
        introduction = _read(page).partition(MARKER)[0].strip() or "# Commands"
        wanted = {
            page: f"{introduction}\n\n{MARKER}\n\n{reference.tables()}\n",
            schema: json.dumps(reference.action_schema(), indent=2) + "\n",
        }
        if (table := folder.resolve().parent / PLUGIN_TABLE).parent.is_dir():
            wanted[table] = _plugin_table()
        stale = [path for path, text in wanted.items() if _read(path) != text]
        if check and stale:
            names = " and ".join(path.name for path in stale)
            raise CommandError(f"Out of date: {names}. Run `callboard manage generate_commands`.")
        for path in stale:
            path.write_text(wanted[path], encoding="utf-8", newline="\n")
            self.stdout.write(f"Wrote {path}")


def _plugin_table() -> str:
    """Rows that are fields of an actor have no place given: the plugin has code for those."""
    rows = (
        {
            "name": row.name,
            "unreal": row.unreal,
            "default": row.default,
            "choices": row.choices,
            "example": max(row.classes),
        }
        for row in PROPERTIES.values()
        if row.unreal
    )
    return "[\n" + ",\n".join(f"  {json.dumps(row)}" for row in rows) + "\n]\n"


def _read(path: Path) -> str:
    return path.read_text("utf-8-sig") if path.exists() else ""
