"""Which paths the bridge attaches. The tables name no real file, and the other tests only files that they made."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest

from askrelay.stdio import local_files, path_rules
from askrelay.stdio.attaching import Attaching
from askrelay.stdio.path_rules import Places
from askrelay_client import Refused
from askrelay_client.files import Upload, safe_name
from askrelay_core import limits
from askrelay_core.errors import Invalid

PLACES = Places((Path("/u/zoe/shop"),), (Path("/scratch"),), home=Path("/u/zoe"), data=Path("/u/zoe/shop/data"))
ID = "3f2b8c1e-5d4a-4e7b-9c60-1a2b3c4d5e6f"


@pytest.mark.parametrize(
    ("projects", "path", "refusal"),
    [
        (["/u/zoe/shop"], "/u/zoe/shop/docs/a.png", None),
        (["/u/zoe/shop"], "/scratch/a.png", None),
        (["/u/zoe/shop"], "/u/zoe/shop/database.v1.png", None),
        (["/u/zoe/shop", "/u/zoe/blog"], "/u/zoe/blog/a.png", None),
        (["/u/zoe/.trees/fix"], "/u/zoe/.trees/fix/a.png", None),
        (["/u/zoe/shop/.trees/fix", "/u/zoe/shop"], "/u/zoe/shop/.trees/fix/a.png", None),
        (["/u/zoe/shop"], "/u/zoe/shop-old/a.png", "is outside"),
        (["/u/zoe/shop"], "/u/zoe/a.png", r"attaches from (/u/zoe/shop, /scratch). If it holds no secret"),
        (["/"], "/opt/a.png", "is never among them"),
        (["/u"], "/u/max/a.png", "is never among them"),
        (["/u/zoe"], "/u/zoe/a.png", "is never among them"),
        (["/U/Zoe"], "/U/Zoe/a.png", "is never among them"),
        (["/u/zoe/shop", "/u/zoe"], "/u/zoe/a.png", "is never among them"),
        (["/u/zoe/shop"], "/u/zoe/shop/.env", "dot-file"),
        (["/u/zoe/shop"], "/u/zoe/shop/api/.env.local", "dot-file"),
        (["/u/zoe/shop"], "/u/zoe/shop/.git/config", "dot-folder"),
        (["/u/zoe/shop"], "/scratch/.cache/a.png", "copy it into /scratch"),
        (["/u/zoe/shop"], "/u/zoe/shop/data/local.token", "data folder"),
        (["/u/zoe/shop"], "/u/zoe/shop/DATA/local.token", "data folder"),
        (["/u/zoe/shop/data/files"], "/u/zoe/shop/data/files/a", "data folder"),
    ],
)
def test_where_a_file_may_be(projects, path, refusal):
    reason = path_rules.why_refused(Path(path), Path(path), replace(PLACES, projects=tuple(map(Path, projects))))
    assert reason is None if refusal is None else refusal in reason


def test_a_temporary_folder_that_holds_the_home_folder_is_no_root():
    places = replace(PLACES, projects=(), temporary=(Path("/u"),))
    assert "there are none" in path_rules.why_refused(Path("/u/a.png"), Path("/u/a.png"), places)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("a.png", "/u/zoe/shop/a.png"),
        ("./docs//a.png", "/u/zoe/shop/docs/a.png"),
        ("~/shop/a.png", "/u/zoe/shop/a.png"),
        ("~$report.docx", "/u/zoe/shop/~$report.docx"),
        ("$HOME/shop/a.png", "/u/zoe/shop/a.png"),
        ("${TMPDIR}/a.png", "/scratch/a.png"),
        ("$PATH/a.png", "/u/zoe/shop/$PATH/a.png"),
        ("file:///scratch/my%20page.png", "/scratch/my page.png"),
        ("file:///scratch/100%25.png", "/scratch/100%25.png"),
        ("FILE://localhost/scratch/a.png", "/scratch/a.png"),
        ("file:/scratch/a.png", "/scratch/a.png"),
        ("file://docs/a.png", "/u/zoe/shop/docs/a.png"),
        ("@docs/a.png", "/u/zoe/shop/docs/a.png"),
        ("@2x.png", "/u/zoe/shop/@2x.png"),
        (r"my\ page\ \(1\).png", "/u/zoe/shop/my page (1).png"),
        ("![the page](docs/a.png)", "/u/zoe/shop/docs/a.png"),
    ],
)
def test_how_models_write_a_path(written, meant):
    assert Path(meant) in path_rules.paths_meant(written, PLACES)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("Café 写真.png", "Café_写真.png"),
        ("../../.bashrc", "bashrc"),
        ("-rf $(x);.txt", "rf___x__.txt"),
        ("a\u202egnp.exe", "a_gnp.exe"),
        ("NUL.txt", "_NUL.txt"),
        ("…", "file"),
        ("写" * 120 + ".pdf", "写" * 48 + ".pdf"),
    ],
)
def test_a_saved_files_name_is_safe(name, safe):
    assert safe_name(name) == safe


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A working folder with a few files, in a home folder that has a private one."""
    home, project = tmp_path / "home", tmp_path / "home/shop"
    for folder in (project / "docs", project / "data", tmp_path / "tmp"):
        folder.mkdir(parents=True)
    for name in ("a.txt", "b.txt", "my, page.txt", "docs/a.txt", ".env", "data/token", "../private.txt"):
        (project / name).write_text(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "tmp"))
    monkeypatch.chdir(project)
    return project


class Contents:
    """Stands for the gateway, and gives each file its content for an id."""

    async def upload(self, file):
        return b"".join([piece async for piece in file.pieces()]).decode()


async def sent(arguments, tool="ask_user"):
    async def no_roots():
        return []

    with Attaching(tool, arguments) as attaching:
        await attaching.open(Path.cwd() / "data", no_roots)
        return await attaching.send(Contents()) if attaching.has_unsent else arguments


@pytest.mark.parametrize(
    ("given", "items"),
    [
        ("a.txt", ["a.txt"]),
        (' "a.txt" ', ["a.txt"]),
        ('["a.txt", "b.txt"]', ["a.txt", "b.txt"]),
        ("['a.txt', 'b.txt']", ["a.txt", "b.txt"]),
        ("[a.txt]", ["a.txt"]),
        (f"a.txt, {ID}\nb.txt", ["a.txt", ID, "b.txt"]),
        ("'my, page.txt' b.txt", ["my, page.txt", "b.txt"]),
        ("my, page.txt", ["my, page.txt"]),
        ([{"path": "a.txt"}, "", "~/shop/a.txt", "docs/../a.txt"], ["a.txt"]),
        ([ID, "docs/a.txt", "data:,hi"], [ID, "docs/a.txt", "data:,hi"]),
    ],
)
async def test_each_path_gives_way_to_an_id(project, given, items):
    assert await sent({"question": "Right?", "attachments": given}) == {"question": "Right?", "attachments": items}


async def test_paths_are_found_wherever_the_server_looks_and_nowhere_else(project):
    wrapped = await sent({"kwargs": '{"message": "Done", "Images": "a.txt"}'}, "notify_human")
    assert wrapped == {"kwargs": {"message": "Done", "Images": ["a.txt"]}}
    for tool, arguments in [
        ("permission_prompt", {"tool_name": "mail", "input": {"attachments": "a.txt"}}),
        ("ask_user", {"question": "Delete these?", "files": ["a.txt", "gone.txt"]}),
        ("ask_user", {"question": "Push these?", "images": ["shop:1.2", "redis:7"]}),
    ]:
        assert await sent(arguments, tool) == arguments


@pytest.mark.parametrize(
    ("given", "refusal"),
    [
        ("../private.txt", "is outside"),
        ("../absent.txt", "is outside"),
        ("out.txt", "leads by a link out of"),
        ("up/private.txt", "leads by a link out of"),
        ("settings.txt", "dot-file"),
        (".alias", "dot-file"),
        ("a.txt, .env", "'.env' is a dot-file"),
        ("data/token", "data folder"),
        ("absent.txt", "does not exist"),
        ("circle", "not a regular file"),
        ("docs", "not a regular file"),
        ("pipe", "not a regular file"),
        ("large", "over the limit of 25 MB"),
        ("a\0.txt", "not a path"),
        ("\ud83d.txt", "not a path"),
        ("x" * 5000, "does not exist"),
        ("https://example.com/a.png", "fetches none"),
        (["a.txt", *(f"data:,{number}" for number in range(10))], "the limit is 10"),
    ],
    ids=lambda value: ascii(value)[:30],
)
async def test_a_refusal_says_why(project, given, refusal):
    links = {"out.txt": "../private.txt", "up": "..", "settings.txt": ".env", ".alias": "a.txt", "circle": "circle"}
    for name, target in links.items():
        (project / name).symlink_to(target)
    os.mkfifo(project / "pipe")
    with (project / "large").open("wb") as large:
        large.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(Invalid, match=refusal):
        await sent({"question": "Right?", "attachments": given})


async def test_a_file_goes_as_long_as_it_was_when_opened_or_not_at_all(project):
    with (project / "a.txt").open("rb", buffering=0) as file:
        upload = Upload(file, "a.txt")
        (project / "a.txt").write_text("a.txt, and a further line")
        assert await Contents().upload(upload) == "a.txt"
        (project / "a.txt").write_text("a")
        with pytest.raises(Refused, match="got shorter"):
            await Contents().upload(upload)


@pytest.mark.parametrize(("swapped", "target"), [("docs", "../other"), ("docs/a.txt", "../../other/a.txt")])
@pytest.mark.parametrize("in_steps", [True, False])
def test_a_link_that_is_put_in_after_the_check_is_not_followed(project, monkeypatch, swapped, target, in_steps):
    (project / "../other").mkdir()
    (project / "../other/a.txt").write_text("private")
    checked = local_files.find("docs/a.txt", local_files.places_here(project / "data"))
    (project / swapped).rename(project / "moved")
    (project / swapped).symlink_to(target)
    assert checked.read_text() == "private"
    if not in_steps:
        monkeypatch.setattr(os, "supports_dir_fd", set())
    with pytest.raises(Invalid):
        local_files.open_found(checked)
