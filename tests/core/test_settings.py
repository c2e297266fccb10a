"""Settings as people type and save them."""

import os

import pytest

from askrelay.local.data_dir import save_address
from askrelay_core.errors import SetupError
from askrelay_core.settings import load_settings

CLEAN = "PORT=4000\nASKRELAY_PUBLIC_URL=https://ask.example.com\nASKRELAY_DEFAULT_TIMEOUT=90m\n"


@pytest.fixture(autouse=True)
def no_inherited_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith(("ASKRELAY_", "PORT", "VAPID_"))]:
        monkeypatch.delenv(name)


def saved(folder, text, encoding="utf-8"):
    (folder / "askrelay.env").write_bytes(text.encode(encoding))
    return folder


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.lower().rstrip(),
        "".join(f"export {line}\n" for line in CLEAN.splitlines()),
        "# mine\n\n" + CLEAN.replace("=", " = ").replace("\n", "  # why\n") + "ASKRELAY_HOLD_SECONDS=\nEDITOR=vi\n",
        CLEAN.replace("=", '="').replace("\n", ' "\n'),
        CLEAN.replace("https://ask.example.com", "HTTPS://Ask.Example.com:443/").replace("90m", "1h 30min"),
        CLEAN.replace(".com", ".com/mcp").replace("90m", "1.5 hours"),
    ],
)
def test_a_file_means_the_same_however_it_was_saved_and_survives_a_save(tmp_path, text):
    settings = load_settings(saved(tmp_path, text))
    assert (settings.port, settings.public_url, settings.default_timeout) == (
        4000,
        "https://ask.example.com",
        5_400_000,
    )

    save_address(load_settings(tmp_path, port=5000, public_url=""))
    again = load_settings(tmp_path)
    assert (again.port, again.public_url, again.default_timeout) == (5000, "", 5_400_000)


def test_a_flag_wins_over_the_environment_which_wins_over_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKRELAY_DATA_DIR", str(saved(tmp_path, CLEAN)))
    assert load_settings().port == 4000
    monkeypatch.setenv("PORT", "4001")
    assert (load_settings().port, load_settings(port=4002).port) == (4001, 4002)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("PORT=http", "PORT"),
        ("ASKRELAY_DEFAULT_TIMEOUT=300000", "its unit"),
        ("ASKRELAY_DEFAULT_TIMEOUT=8d", "between 1s and 7d"),
        ("ASKRELAY_HOLD_SECONDS=-5", "ASKRELAY_HOLD_SECONDS"),
        ("ASKRELAY_PUBLIC_URL=ask.example.com", "such as https://"),
        ("ASKRELAY_PUBLIC_URL=https://example.com/ask", "has a path"),
        ("ASKRELAY_REDIS_URL=:hunter2@localhost", "must start with redis://"),
        ("ASKRELAY_BOOTSTRAP_TOKEN=hunter2", "16 or more"),
        ("ASKRELAY_RETENTION_DAYS=0", "ASKRELAY_RETENTION_DAYS"),
        ("PORT=4000\nASKRELAY_PUBLIC_URL: https://ask.example.com", "line 2"),
        ("ASKRELAY_PUBLIC_URL:https://ask.example.com", "line 1"),
        ('ASKRELAY_PUBLIC_URL="https://ask.example.com', "line 1"),
    ],
)
def test_a_bad_value_is_named_with_its_file_and_no_secret(tmp_path, line, words):
    with pytest.raises(SetupError) as refusal:
        load_settings(saved(tmp_path, line))
    assert words in refusal.value.message
    assert "askrelay.env" in refusal.value.message
    assert "hunter2" not in refusal.value.message


def test_a_file_that_is_not_utf_8_says_so(tmp_path):
    with pytest.raises(SetupError, match="not UTF-8"):
        load_settings(saved(tmp_path, CLEAN, "utf-16"))
