"""The commands, run as a user runs them, against the functions that they stand for."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import typer
import xarray as xr
import yaml

import chaoswf as cw
from chaoswf.cli.app import app, main
from chaoswf.cli.formats import as_json, write_csv
from chaoswf.cli.options import number_list

EXAMPLE = Path(__file__).parents[2] / "examples" / "levels.csv"
HENON = cw.simulate("henon", 1200)
GRID = ["--m", "2:3", "--tau", "1,2", "--k", "8", "--q", "0", "--q", "2", "--test", "300"]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in an empty folder that holds x.txt; give its output and its messages."""
    monkeypatch.chdir(tmp_path)
    np.savetxt("x.txt", HENON)

    def run(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        assert found == status, printed.err
        return printed

    return run


def test_the_example_is_the_shipped_file_and_has_its_known_exponent(run):
    run("example")
    assert Path("levels.csv").read_bytes() == EXAMPLE.read_bytes()
    printed = run("diagnose", "levels.csv", "--json", "-o", "d.nc")
    found = json.loads(printed.out)
    assert "4,000 points" in printed.err and "step 1 day, 3 gaps" in found["read"]
    assert found["chaotic"] == "yes"
    assert found["lyapunov"] == pytest.approx(0.0052, rel=0.3)
    assert xr.load_dataset("d.nc").lyapunov.units == "nats per day"


def test_diagnose_prints_writes_and_draws_what_the_function_finds(run):
    printed = run("diagnose", "x.txt", "--dt", 0.5, "--tau", 1, "-o", "d.csv", "--plot", "d.png")
    expected = cw.diagnose(HENON, 0.5, tau=1)
    table = pd.read_csv("d.csv", index_col="name")
    assert float(table.value["lyapunov"]) == pytest.approx(expected.lyapunov.item())
    assert f"{expected.lyapunov.item():.4g}" in printed.out
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")


def test_sweep_writes_the_functions_cube(run):
    expected = cw.sweep(HENON, [2, 3], [1, 2], 8, [0, 2], horizon=5, test=300, measures="mae")
    for name in ("cube.nc", "cube.csv"):
        run("sweep", "x.txt", *GRID, "--horizon", 5, "--measures", "mae", "-o", name)
    xr.testing.assert_allclose(xr.load_dataset("cube.nc").nrmse, expected.nrmse)
    table = pd.read_csv("cube.csv", index_col=list(expected.mae.dims))
    np.testing.assert_allclose(table.mae.to_xarray(), expected.mae)
    persistence = np.sqrt(np.mean(np.diff(HENON[-300:]) ** 2)) / HENON.std()
    assert table.persistence.iloc[0] == pytest.approx(persistence)


def test_sweep_needs_no_options(run):
    best = json.loads(run("sweep", "x.txt", "--json", "--plot", "map.pdf").out)["best"][0]
    assert (best["horizon"], best["tau"]) == (1, 1)
    assert best["nrmse"] < 0.05 < 0.5 < best["ar"] < best["persistence"]
    assert Path("map.pdf").read_bytes().startswith(b"%PDF")


def test_a_sweep_by_window_gets_delays_that_divide_it(run):
    found = json.loads(run("sweep", EXAMPLE, "--window", 49, "--show", "3,7", "--json").out)
    assert found["grid"]["tau"] == [1, 7]
    assert [row["horizon"] for row in found["best"]] == [3, 7]


@pytest.mark.parametrize("shape", [np.asarray, np.cumsum])
def test_noise_and_a_random_walk_give_no_false_comfort(run, shape):
    np.savetxt("x.txt", shape(cw.simulate("white_noise", 1500)))
    assert "At no horizon shown" in run("sweep", "x.txt").out


def test_rounding_is_no_victory_over_an_exact_baseline(run):
    np.savetxt("x.txt", np.tile([3, 1, 4, 1, 5], 60))
    assert "At no horizon shown" in run("sweep", "x.txt").out


def test_a_long_closing_gap_leaves_blocks_to_score(run):
    np.savetxt("x.txt", np.append(HENON, np.full(5000, np.nan)))
    found = json.loads(run("sweep", "x.txt", "--horizon", 2, "--json").out)
    assert found["test"] == 300 and found["best"][0]["nrmse"] < 0.05


def test_an_interrupt_does_not_wait_for_the_running_tasks_of_a_sweep(run):
    arguments = ["sweep", "x.txt", *GRID, "-o", "cube.nc"]
    code = (
        "import signal, time; from chaoswf.sweeps import engine; from chaoswf.cli.app import main;"
        "signal.signal(signal.SIGINT, signal.default_int_handler);"
        "engine._score = lambda *_: (print(flush=True), time.sleep(600));"
        f"main({[*arguments, '--threads', '2']})"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
        finally:
            process.kill()
    assert [path.name for path in Path().iterdir()] == ["x.txt"]


def test_init_keeps_the_reading_options_and_status_sees_the_study(run):
    Path("my data.csv").write_text("a;b\n" + "".join(f"{x};{-x}\n" for x in [*HENON, -999]))
    printed = run("init", "my study", "--data", "my data.csv", "-c", "a", "--missing", -999)
    assert "cd 'my study' && snakemake" in printed.out
    config = Path("my study/config/config.yaml")
    study = yaml.safe_load(config.read_text())
    assert (study["series"][0]["column"], study["series"][0]["missing"]) == ("a", [-999])
    study["sweeps"][0] |= {"m": [2, 3], "tau": 1, "k": [4, 8, 16], "q": 0}
    config.write_text(yaml.safe_dump(study))
    assert json.loads(run("status", "my study", "--json").out) == [
        {"sweep": "my_data_map", "done": 0, "total": 6}
    ]


def test_prune_deletes_only_when_told_to(run):
    run("init", ".", "--data", "x.txt")
    (leftover := Path("results/.partial-0.nc")).parent.mkdir()
    leftover.touch()
    assert "Nothing was deleted" in run("prune").out and leftover.exists()
    assert json.loads(run("prune", "--yes", "--json").out)["deleted"] and not leftover.exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("diagnose absent.csv", 1, "absent.csv: no such file"),
        ("diagnose .", 1, "is a directory"),
        ("diagnose x.txt -c 2", 1, "no column '2'"),
        ("diagnose x.txt --dates dmy", 1, "--dates is 'dmy'"),
        ("diagnose x.txt --tua 3", 2, "--tau"),
        ("diagnose x.txt -o out.txt", 1, "must end in .csv or .nc"),
        ("diagnose x.txt -o out.csv --plot x.txt/d.png", 1, "x.txt"),
        ("sweep x.txt --m 5:2", 1, "--m is '5:2'"),
        ("sweep x.txt --m 1:99999999999", 1, "over 1,000,000"),
        ("sweep x.txt --m 3 --window 4", 1, "either"),
        ("sweep x.txt --test 5000 -o out.nc", 1, "has 1200 points"),
        ("sweep x.txt --horizon 5 --show 9", 1, "--show must lie"),
        ("init study --column a", 1, "needs --data"),
        ("init study --data absent.csv", 1, "no such file"),
        ("example x.txt", 1, "exists already"),
        ("status", 1, "config.yaml"),
    ],
)
def test_a_fault_is_one_line_and_leaves_no_file(run, arguments, status, message):
    printed = run(*arguments.split(), status=status)
    errors = [line for line in printed.err.splitlines() if not line.startswith("x.txt: column")]
    assert len(errors) == 1 and message in errors[0]
    assert not printed.out
    assert [path.name for path in Path().iterdir()] == ["x.txt"]


def test_the_input_is_never_overwritten(run):
    Path("x.txt").rename("x.csv")
    Path("link.csv").symlink_to("x.csv")
    assert "is the input file" in run("diagnose", "x.csv", "-o", "link.csv", status=1).err


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_every_help_has_an_example(run, command):
    assert f"chaoswf {command}" in run(command, "--help").out.partition("Example")[2]


def test_help_loads_nothing_heavy():
    code = (
        "import sys; from chaoswf.cli.app import main; main(['sweep', '--help']);"
        "assert not {'numpy', 'pandas', 'numba', 'rich'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)


def test_number_lists():
    assert number_list(["3", "5,7", "1:3", "10:20:5", "8..9"], "m") == [
        *(3, 5, 7, 1, 2, 3, 10, 15, 20, 8, 9)
    ]


def test_text_in_a_csv_cannot_become_a_formula(tmp_path):
    write_csv(pd.DataFrame({"=1+1": [-1.5], "note": ["@SUM(A1)"]}), path := tmp_path / "t.csv")
    assert path.read_text() == "'=1+1,note\n-1.5,'@SUM(A1)\n"


def test_json_is_strict():
    record = {"x": np.array([1.0, np.nan, np.inf]), "t": np.array(["2020-01-02"], "M8[ns]")}
    assert json.loads(as_json(record)) == {"x": [1, None, None], "t": ["2020-01-02T00:00:00"]}
