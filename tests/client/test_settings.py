"""The client has no library to find the data folder or read its settings file, and must agree with the server's."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace

import dotenv
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from askrelay_client import Refused, local_server
from askrelay_client.setting_names import NAMES
from askrelay_client.settings import data_folder, load_client_settings, read_settings_file
from askrelay_core.settings import Settings, variable

TOKEN = "ask_0123456789abcdef"
PIECES = [" ", "\t", "=", "#", " # ", "'", '"', "\\\\", "\\'", '\\"', "x", "é", "${A}", "${Z:-z}", "$A", "\n"]
LINES = st.builds(
    "{}{}{}{}".format,
    st.sampled_from(["", " ", "export ", "# "]),
    st.sampled_from(["A", "B", "ASKRELAY_URL"]),
    st.sampled_from(["=", " = ", ""]),
    st.lists(st.sampled_from(PIECES), max_size=6).map("".join),
)


@settings(derandomize=True, max_examples=300, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(LINES, max_size=3).map("\n".join), st.sampled_from(["", "\ufeff"]), st.sampled_from(["\n", "\r\n"]))
def test_the_settings_file_is_read_as_the_server_reads_it(tmp_path, text, mark, line_end):
    file = tmp_path / "askrelay.env"
    file.write_text(mark + text, "utf-8", newline=line_end)
    entries = list(dotenv.parser.parse_stream(io.StringIO(text)))
    if any(entry.error or (entry.key and entry.value is None) for entry in entries):
        with pytest.raises(Refused, match=r"askrelay.env, line \d+: write NAME=value"):
            read_settings_file(file)
    else:
        expected = {name.upper(): value for name, value in dotenv.dotenv_values(file).items() if value}
        assert read_settings_file(file) == expected


def test_a_fault_in_the_file_is_named_unless_the_file_is_not_needed(tmp_path):
    (tmp_path / "askrelay.env").write_text("# Mine\n\nASKRELAY_URL 'https://ask.example'\n")
    with pytest.raises(Refused, match="line 3"):
        load_client_settings(tmp_path)
    assert load_client_settings(tmp_path, "https://ask.example/", TOKEN).url == "https://ask.example"


def test_the_client_knows_the_name_of_every_setting():
    assert set(NAMES) == set(map(variable, Settings.model_fields)), "Update askrelay_client/setting_names.py."


@pytest.mark.parametrize(
    ("name", "nearest"),
    [("ASKRELAY_ULR", "ASKRELAY_URL"), ("token", "ASKRELAY_TOKEN"), ("ASKRELAY_PORT", "PORT")],
)
def test_a_misspelt_name_is_pointed_out_without_its_value(tmp_path, caplog, name, nearest):
    file = tmp_path / "askrelay.env"
    file.write_text(f"askrelay_public_url=https://ask.example\n{name}={TOKEN}\n")
    load_client_settings(tmp_path)
    assert caplog.messages == [f"{file}: {name.upper()} is no setting, and is ignored. The nearest is {nearest}."]


def test_a_port_that_is_meant_for_another_program_matters_only_without_an_address(monkeypatch):
    monkeypatch.setenv("PORT", "tcp://10.0.0.1:80")
    assert load_client_settings(url="https://ask.example").url == "https://ask.example"
    with pytest.raises(Refused, match=r"PORT: .* is not a port"):
        load_client_settings()


@pytest.mark.parametrize("xdg", ["", "/data/mine", "relative"])
@pytest.mark.parametrize(("platform", "library"), [("linux", Unix), ("darwin", MacOS)])
def test_the_data_folder_is_the_servers(monkeypatch, platform, library, xdg):
    monkeypatch.delenv("ASKRELAY_DATA_DIR")
    monkeypatch.setenv("XDG_DATA_HOME", xdg)
    expected = Path(library("askrelay", appauthor=False).user_data_dir).resolve()
    monkeypatch.setattr(sys, "platform", platform)
    assert data_folder() == expected


@pytest.mark.parametrize("is_held", [True, False])
def test_on_windows_the_folder_and_the_lock_are_found_without_unix_modules(monkeypatch, tmp_path, is_held):
    def locking(_file, _mode, _length):
        if is_held:
            raise PermissionError

    monkeypatch.delenv("ASKRELAY_DATA_DIR")
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path))
    (tmp_path / "askrelay").mkdir()
    (tmp_path / "askrelay/serve.lock").touch()
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setitem(sys.modules, "fcntl", None)
        windows.setitem(sys.modules, "msvcrt", SimpleNamespace(locking=locking, LK_NBLCK=2, LK_UNLCK=0))
        assert local_server.is_locked(data_folder()) is is_held
