"""Every link in the manual leads somewhere, and so does every mention of one of its pages in the source."""

import re
from pathlib import Path

import pytest

from harness.released import git

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SOURCE = [
    *ROOT.glob("services/**/*.py"),
    *ROOT.glob("services/**/*.lua"),
    *ROOT.glob("scripts/*.py"),
    *ROOT.glob("web/src/**/*.ts*"),
    # Tools leave caches and packages in these folders.
    *(ROOT / name for name in git("ls-files", "clients", "deploy", "examples").decode().splitlines()),
    *(ROOT / name for name in ("compose.yaml", "Dockerfile", "Makefile")),
]


def prose(page):
    """Returns the page without its blocks of code, where a `#` starts no heading."""
    return re.sub(r"^ *```.*?^ *```", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """Returns the anchor that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    return [link for link in re.findall(r'(?:\]\(|src=")([^)"]+)', text) if not link.startswith("https://")]


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_picture_on_a_page_resolves(page):
    assert [link for link in relative_links(page) if not leads_somewhere(link, page)] == []


def test_every_page_that_the_source_names_exists():
    named = {link for file in SOURCE for link in re.findall(r"docs/[\w/-]+\.md(?:#[\w-]+)?", file.read_text("utf-8"))}
    assert "docs/phone.md" in named
    assert [link for link in named if not leads_somewhere(link, ROOT / "README.md")] == []


def test_every_picture_is_shown_on_a_page():
    shown = {(page.parent / link).resolve() for page in PAGES for link in relative_links(page)}
    assert [picture.name for picture in ROOT.glob("docs/images/*") if picture.resolve() not in shown] == []
