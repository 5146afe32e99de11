import json
import os
import re
import socket
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import pytest

from smoothlab.dashboard import server
from smoothlab.dashboard.cli import main
from smoothlab.dashboard.labs import LABS

TABLES = files("smoothlab.datasets") / "tables"
INPUTS = Path(__file__).parents[1] / "inputs"


@pytest.fixture
def run(capsys):
    def results(*words):
        assert main(["run", *map(str, words)]) == 0
        output = capsys.readouterr()
        assert output.err == ""
        return json.loads(output.out)

    return results


def test_california_housing(run):
    output = run("pca", "data=california_housing")
    assert output["results"]["shares"][:5] == pytest.approx(
        [0.253, 0.235, 0.159, 0.129, 0.125], abs=5e-4
    )
    assert output["rows"] == {"used": 20640, "dropped": 0}


def test_a_file_gives_what_the_bundled_table_does(run):
    own = run("local", "--data", TABLES / "co2_weekly.csv", "span=0.1")
    assert own["results"] == run("local", "data=co2_weekly", "span=0.1")["results"]
    assert own["rows"] == {"used": 2225, "dropped": 59}
    assert own["results"]["curve"]["date"][0].startswith("1958-03-29")
    assert run(own["link"], "--data", TABLES / "co2_weekly.csv") == own


def test_a_file_whose_comments_are_not_its_names(run, capsys):
    words = ["local", "--data", INPUTS / "wrapped_names.txt"]
    assert main(["run", *map(str, words)]) == 2 and "header=0" in capsys.readouterr().err
    curve = run(*words, "header=0", "x=column 3", "y=column 4", "span=0.3")["results"]["curve"]
    assert np.interp(2005, curve["x"], curve["fit"]) == pytest.approx(378.03, abs=0.005)


@pytest.mark.parametrize(
    ("choice", "said"), [("half", "half the limit"), ("limit", "the limit"), ("zero", "zero")]
)
def test_the_methods_and_the_script_carry_the_choice_for_censored_values(
    run, tmp_path, choice, said
):
    words = ["local", "--data", INPUTS / "below_limit.csv", f"censored={choice}", "--out", tmp_path]
    output = run(*words, "family=gaussian")
    assert output["rows"] == {"used": 60, "dropped": 0}
    written = "".join(
        path.read_text("utf-8") for path in tmp_path.iterdir() if path.suffix in (".txt", ".py")
    )
    assert f"Values below a limit were replaced by {said}, in 14 cells" in written
    assert re.search(f"censored=.{choice}", written)


def test_half_the_limit_keeps_the_fit_from_rising(run):
    curve = run("local", "--data", INPUTS / "below_limit.csv", "censored=half")["results"]["curve"]
    assert 0.443 < np.interp(16, curve["x"], curve["fit"]) < 0.651


@pytest.mark.parametrize("key", LABS)
def test_a_table_of_words_is_refused_with_the_setting_that_orders_them(key, tmp_path, capsys):
    (path := tmp_path / "f.csv").write_text("a,b,c\n" + "Bad,Ok,Top\nOk,Top,Bad\nTop,Bad,Ok\n" * 9)
    assert main(["run", key, "--data", str(path)]) == 2 and "ordinal=" in capsys.readouterr().err


def test_a_refusal_on_one_sheet_names_the_others(capsys):
    assert main(["run", "density", "--data", str(INPUTS / "codebook_first.xlsx"), "x=Coding"]) == 2
    assert "Add the setting sheet=Codebook" in capsys.readouterr().err


def test_the_script_repeats_an_order_of_answers_and_lists_in_conditions(run, tmp_path):
    answers = np.random.default_rng(0).choice(["Bad", "Ok", "Top", "Skip"], (80, 4))
    (path := tmp_path / "f.csv").write_text("\n".join(["a,b,c,d", *map(",".join, answers)]))
    steps = ["blank=*=Skip", "ordinal=Bad|Ok|Top", "where=d=Bad|Top", "likert=words"]
    output = run("pca", "--data", path, *steps, "--out", out := tmp_path / "out")
    exec(next(out.glob("*.py")).read_text("utf-8"), names := {})
    assert names["results"]["shares"] == pytest.approx(output["results"]["shares"])
    methods = next(out.glob("*methods.txt")).read_text("utf-8")
    assert (
        "3 = “Top”" in methods
        and "“d” = Bad or Top" in methods
        and "missing where any column = Skip" in methods
    )


def test_a_survey_in_words(run):
    words = ["factor", "--data", INPUTS / "survey_in_words.csv", "factors=2", "matrix=pearson"]
    expected = [0.740, 0.614, 0.518, 0.779, 0.665, 0.485]
    assert run(*words)["results"]["communalities"] == pytest.approx(expected, abs=1e-3)


def test_a_file_takes_the_place_of_a_links_data(run):
    output = run(
        "/?lab=density&data=faithful&x=waiting&bandwidth=3", "--data", TABLES / "faithful.csv"
    )
    assert [output["settings"][name] for name in ("data", "x", "bandwidth")] == [
        "upload",
        "waiting",
        3,
    ]


def test_a_setting_without_effect_is_named(run):
    [notice] = run("density", "data=faithful", "n=50")["notices"]
    assert notice["code"] == "no_effect" and " n had" in notice["message"]


def test_a_setting_beside_a_link_acts_as_on_the_page(run):
    link = run("smoothing-spline", "data=mcycle", "lam=20")["link"]
    output = run(link, "df=12")
    assert "lam" not in output["settings"]
    assert output["results"]["lam"] == pytest.approx(20.43, abs=0.01)


@pytest.mark.parametrize(
    ("words", "name", "value"),
    [
        (["local", "bandwidth=0.5"], "method", "kernel"),
        (["factor", "angle=30"], "rotation", "manual"),
        (["pca", "standardize=False"], "standardize", False),
        (["pca", "columns=v2", "columns=v1"], "columns", ["v2", "v1"]),
        (["density", "n=1,000"], "n", 1000),
    ],
)
def test_settings(run, words, name, value):
    assert run(*words)["settings"][name] == value


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["run"], "give the name of a lab"),
        (["run", "local", "blank=x="], "has no value after its sign"),
        (["check", __file__], "is not a lesson"),
        (["run", "nope"], "no lab “nope”"),
        (["run", "density", "bandwidth=-1"], "bandwidth must be a number above 0"),
        (["run", "density", "bandwidth=a\nb"], "bandwidth must be"),
        (["run", "density", "bandwith=1"], "no setting “bandwith”"),
        (["run", "density", "faithful"], "NAME=VALUE"),
        (["run", "density", "data=penguins", "x=species"], "“species” is read as text"),
        (["run", "density", "data=upload"], "--data FILE"),
        (["run", "density", "--data", "absent.csv"], "cannot read “absent.csv”"),
        (["run", "smoothing-spline", "lam=1", "df=5"], "either lam or df"),
        (["run", "splines", "knots=2.5"], "a whole number"),
        (["run", "pca", "components=11"], "10 components, not 11"),
        (["serve", "--port", "70000"], "--port must be"),
        (["serve", "--max-visitors", "0"], "above 0"),
        (["dance"], "invalid choice"),
    ],
)
def test_a_refusal_is_one_plain_line_and_status_2(capsys, monkeypatch, words, cause):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    assert main(words) == 2
    output = capsys.readouterr()
    assert output.out == "" and output.err.count("\n") == 1 and cause in output.err


@pytest.mark.parametrize("key", LABS)
def test_help_lists_every_setting(capsys, key):
    assert main(["run", key, "--help"]) == 0
    text = capsys.readouterr().out
    assert all(f"\n  {name} " in text for name in LABS[key].settings())


@pytest.mark.parametrize(("words", "show"), [([], True), (["serve"], False)])
def test_serving_is_on_localhost_unless_told_otherwise(monkeypatch, words, show):
    calls = []
    monkeypatch.setattr(server, "serve", lambda options: calls.append(vars(options)))
    assert main(words) == 0
    assert [(call["address"], call["origins"], call["show"]) for call in calls] == [
        ("localhost", [], show)
    ]


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("localhost", 0)) as taken:
        assert main(["serve", "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another port with --port" in capsys.readouterr().err


def test_a_doubt_is_refused_with_the_option_that_settles_it(run, capsys, tmp_path):
    days = "".join(f"{k % 9 + 1}/{k % 7 + 1}/2024,{k},{k * k % 11}\n" for k in range(2, 30))
    (path := tmp_path / "f.csv").write_text(f"day,a,b\n{days}")
    assert main(["run", "splines", "--data", str(path)]) == 2
    assert "dates=day-first (it is 2024-" in capsys.readouterr().err
    assert run("splines", "--data", path, "dates=day-first")["settings"]["x"] == "day"
    assert run("splines", "--data", path, "x=a", "y=b")["notices"][0]["code"] == "dates"


def test_out_writes_the_exports_but_never_over_the_data(run, capsys, tmp_path):
    run("cca", "where=a1>-1", "--out", tmp_path)
    kinds = {path.suffix for path in tmp_path.iterdir()}
    tables, figures = {".csv", ".xlsx", ".tex", ".md"}, {".pdf", ".svg", ".png"}
    assert kinds == tables | figures | {".txt", ".py", ".ipynb", ".html", ".docx"}
    before = (tmp_path / "rows.csv").read_bytes()
    assert (
        main(["run", "density", "--data", str(tmp_path / "rows.csv"), "--out", str(tmp_path)]) == 2
    )
    assert "would overwrite your data file “rows.csv”" in capsys.readouterr().err
    assert (tmp_path / "rows.csv").read_bytes() == before


def test_a_file_alone_opens_the_dashboard_on_it(monkeypatch):
    calls = []
    monkeypatch.setattr(server, "serve", lambda options: calls.append(vars(options)))
    assert main([str(TABLES / "faithful.csv")]) == 0
    assert [(call["file"].name, call["show"]) for call in calls] == [("faithful.csv", True)]


@pytest.mark.skipif(os.name != "posix", reason="`echo` stands in for the browser.")
def test_the_browser_gets_an_address_that_leads_to_the_file_only_once(tmp_path):
    (path := tmp_path / "mine.csv").write_text("a,b\n1,2\n3,5\n")
    command = [sys.executable, "-c", "from smoothlab.dashboard.cli import main; main()", path]
    given = os.environ | {"BROWSER": "echo %s"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=given) as process:
        try:
            printed, launched = (re.search(r"http\S+", process.stdout.readline())[0] for _ in "12")
            with urlopen(launched) as page:
                assert page.url == printed != launched
            with pytest.raises(HTTPError, match="410"):
                urlopen(launched)
        finally:
            process.terminate()
