"""On Windows, Python opens a redirected output in a local code page, such as cp1252."""

import io
import json
import sys

import pytest

from smoothlab.dashboard import server
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.labs import LABS
from smoothlab.datasets import course


@pytest.fixture
def redirected(monkeypatch):
    """Run a command as `smoothlab … > file 2>&1` does on Windows, and read the file as UTF-8."""

    def run(*words):
        file = io.BytesIO()
        with monkeypatch.context() as patch:
            stream = io.TextIOWrapper(file, "cp1252", write_through=True)
            patch.setattr(sys, "stdout", stream)
            patch.setattr(sys, "stderr", stream)
            try:
                status = main(list(map(str, words)))
            except SystemExit as stop:  # argparse ends so after --help
                status = stop.code
        return status, file.getvalue().decode("utf-8")

    return run


@pytest.mark.parametrize("key", LABS)
def test_the_help_of_a_lab(redirected, key):
    status, text = redirected("run", key, "--help")
    assert status == 0 and LABS[key].lead in text


@pytest.mark.parametrize("command", [[], ["serve"], ["run"], ["check"]])
def test_the_help_of_a_command(redirected, command):
    status, text = redirected(*command, "--help")
    assert status == 0 and text.startswith("usage:")


def test_results_and_refusals_keep_the_names_of_columns(redirected, tmp_path):
    (path := tmp_path / "f.csv").write_text("λ,体重\n1,2\n2,3\n4,9\n7,1\n8,2\n", "utf-8")
    status, text = redirected("run", "density", "--data", path, "x=体重")
    assert status == 0 and json.loads(text)["settings"]["x"] == "体重"
    status, text = redirected("run", "density", "--data", path, "x=σ")
    assert status == 2 and "“σ”" in text


def test_the_mistakes_of_a_course(redirected, tmp_path, monkeypatch):
    monkeypatch.setenv(course.VARIABLE, "")  # so that the command's own value is undone
    (folder := tmp_path / "λ").mkdir()
    (folder / "01-a.lesson").write_text("σ", "utf-8")
    status, text = redirected("check", folder)
    assert status == 1 and str(folder) in text


def test_the_address_of_a_server(redirected, monkeypatch):
    monkeypatch.setattr(server, "serve", lambda options: print(options.prefix))
    status, text = redirected("serve", "--prefix", "λ")
    assert status == 0 and "λ" in text


def test_a_file_name_that_is_not_text_is_escaped(redirected):
    status, text = redirected("run", "density", "--data", "absent\udcff.csv")
    assert status == 2 and "cannot read" in text
