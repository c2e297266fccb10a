"""Writes the table in docs/settings.md from the settings class. With --check, only says if it is stale."""

import re
import sys
from pathlib import Path

from askrelay_core.settings import Settings, variable

PAGE = Path(__file__).resolve().parent.parent / "docs/settings.md"


def table() -> str:
    rows = ["| variable | default | meaning |", "| --- | --- | --- |"]
    for name, field in Settings.model_fields.items():
        default = f"`{field.default}`" if field.default and not field.is_required() else ""
        rows.append(f"| `{variable(name)}` | {default} | {field.description} |")
    return "\n".join(rows) + "\n"


if __name__ == "__main__":
    page = PAGE.read_text("utf-8")
    current = re.sub(r"\| variable \|.*\n(\|.*\n)*", lambda _: table(), page)
    if "--check" not in sys.argv:
        PAGE.write_text(current, "utf-8")
    elif current != page:
        sys.exit("docs/settings.md is out of date: run `.venv/bin/python scripts/settings_page.py`.")
