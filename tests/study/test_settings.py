import json
import re

import jsonschema
import pytest
import yaml
from studies import CHECKOUT, TINY, tiny

from chaoswf.study.settings.chosen import cell_sweep
from chaoswf.study.settings.loading import as_yaml, load_study, parse_study, schema

HENON, GRID = TINY["series"][0], TINY["sweeps"][0]


def renamed(entry, old, new):
    return [{new if key == old else key: value for key, value in entry.items()}]


def with_series(entries):
    return TINY | {"series": entries}


FAULTS = [
    (tiny(realizations=3), ["'realizations'", "did you mean 'realisations'"]),
    (tiny(sweep={"tua": 2}), ["sweeps[grid]", "'tua'", "tau"]),
    (with_series(renamed(HENON, "length", "lenght")), ["series[henon]", "did you mean 'length'"]),
    (with_series(renamed(HENON, "system", "sytem")), ["'sytem'", "did you mean 'system'"]),
    (with_series([{"name": "henon", "system": "henon"}]), ["series[henon]", "key 'length'"]),
    (with_series([HENON, HENON | {"name": "Henon"}]), ["series", "duplicate name 'henon'"]),
    (with_series(["henon"]), ["series[0]", "expected keys with values"]),
    (with_series([{"name": "henon", "system": "henon", "length": 99}]), ["needs test and horizon"]),
    (with_series([{"name": "a", "file": "a.csv", "colum": 2}]), ["did you mean 'column'"]),
    (tiny(series={"system": "hennon"}), ["unknown system 'hennon'", "lorenz"]),
    (tiny(series={"system": "absent.py:f"}), ["series[henon]", "absent.py"]),
    (tiny(series={"delay": 17}), ["'delay'", "a, b"]),
    (tiny(series={"name": "../up"}), ["name", "'../up'"]),
    (tiny(series={"horizon": 60}), ["horizon (60) must be less than test"]),
    (tiny(sweeps=[GRID, GRID]), ["sweeps", "duplicate name 'grid'"]),
    (tiny(sweep={"series": "lorenz"}), ["sweeps[grid]", "unknown series 'lorenz'", "henon"]),
    (tiny(sweep={"m": 0}), ["sweeps[grid].m", "greater than or equal to 1, not 0"]),
    (tiny(sweep={"k": 2.5}), ["sweeps[grid].k", "integer"]),
    (tiny(sweep={"k": True}), ["sweeps[grid].k", "expected a number"]),
    (tiny(sweep={"k": []}), ["sweeps[grid].k", "at least one value"]),
    (tiny(sweep={"m": {"from": 2, "too": 5}}), ["sweeps[grid].m", "did you mean 'to'"]),
    (tiny(sweep={"m": {"from": 5, "to": 2}}), ["sweeps[grid].m", "empty"]),
    (tiny(sweep={"window": 4}), ["either m or window"]),
    (tiny(sweep={"q": 5}), ["no valid cell", "q = 5 exceeds m"]),
    (tiny(sweep={"show": 5}), ["show", "at most the horizon, 4"]),
    (tiny(sweep={"length": 401}), ["length", "400 points"]),
    (tiny(sweep={"noise": -0.1}), ["sweeps[grid].noise"]),
    (tiny(sweep={"measures": "r2"}), ["sweeps[grid].measures", "mape"]),
    (tiny(sweep={"strategy": "recursive"}), ["sweeps[grid].strategy", "iterated"]),
    (tiny(sweep={"neighbours": "fast"}), ["sweeps[grid].neighbours", "approximate"]),
    (tiny(series={"noise": 0.1}, sweep={"noise": 0.1}), ["noise", "only one"]),
]
PAST_LIMITS = [
    (tiny(series={"length": 10**12}), ["length", "50000000"]),
    (tiny(series={"length": 50_000_000}, realisations=30), ["the limit is 500,000,000"]),
    (tiny(realisations=10**9), ["realisations", "10000"]),
    (tiny(sweep={"m": {"from": 1, "to": 10**15}}), ["the limit is 1,000,000"]),
    (tiny(sweep={a: {"from": 1, "to": 999} for a in ("m", "tau", "k")}), ["limit is 1,000,000"]),
    (tiny(sweep={"tau": {"from": 1, "to": 9999}}, realisations=9999), ["its cube", "limit"]),
]


@pytest.mark.parametrize(("config", "words"), FAULTS + PAST_LIMITS)
def test_a_fault_is_one_line_that_names_the_key_and_what_was_expected(config, words):
    with pytest.raises(ValueError, match=r"^config: [^\n]+$") as error:
        parse_study(config)
    for word in words:
        assert word in str(error.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("sweeps:\n  - m: 2:10\n", "line 2: write m: 2:10 as {from: 2, to: 10}"),
        ("sweeps:\n  - tau: [1, 10:50:5]\n", "{from: 10, to: 50, step: 5}"),
        ("sweeps:\n  - tau: [0, 010]\n", "010 without its leading zero"),
        ("sweeps: []\nseed: 1\nsweeps: []\n", "line 3: the key 'sweeps' is given twice"),
        ("sweeps:\n  - {m: 2\n", "line 2"),
    ],
)
def test_what_yaml_would_misread_is_refused(text, words, tmp_path):
    (tmp_path / "study.yaml").write_text(text)
    with pytest.raises(ValueError, match=re.escape(words)):
        load_study(configfile=tmp_path / "study.yaml")


def test_axes_take_numbers_lists_ranges_and_numbers_that_yaml_reads_as_text():
    axes = {"m": [9, {"from": 2, "to": 6, "step": 2}, 2], "k": "8", "noise": ["1e-3", 0]}
    study = parse_study(tiny(series={"length": "4e2", "a": "13e-1"}, sweep=axes))
    (sweep,), (series,) = study.sweeps, study.series
    assert (sweep.m, sweep.k, sweep.noise) == ((2, 4, 6, 9), (8,), (0, 0.001))
    assert (series.length, series.dt, series.parameters) == (400, 1, {"a": 1.3, "b": 0.3})


@pytest.mark.parametrize("name", ["config", "smoke", "full"])
def test_the_resolved_config_gives_the_same_study(name):
    study = load_study(configfile=CHECKOUT / "config" / f"{name}.yaml")
    assert parse_study(yaml.safe_load(as_yaml(study))) == study


def test_the_schema_is_that_of_the_settings():
    """To renew it:

    python -m chaoswf.study.settings.loading > workflow/schemas/config.schema.json
    """
    assert (CHECKOUT / "workflow" / "schemas" / "config.schema.json").read_text() == schema()


def test_the_schema_accepts_the_shipped_configs_and_refuses_a_bad_axis():
    validator = jsonschema.Draft202012Validator(json.loads(schema()))
    for config in (CHECKOUT / "config").glob("*.yaml"):
        validator.validate(yaml.safe_load(config.read_text()))
    assert not validator.is_valid(tiny(sweep={"m": [0]}))


def test_suggested_delays_are_shortened_to_divide_a_window():
    (sweep,) = parse_study(tiny(sweep={"m": None, "window": 49, "tau": None})).sweeps
    assert sweep.completed({"tau": [1, 3, 6, 11]}).tau == (1, 7)


def test_a_file_name_spells_out_a_cell():
    sweep = cell_sweep(parse_study(TINY), "henon", "m5_tau17_k16_q2_noise0.05_length300_iterated")
    assert sweep.axes == {"m": (5,), "tau": (17,), "k": (16,), "q": (2,)}
    assert sweep.further_axes == {"noise": (0.05,), "length": (300,), "strategy": ("iterated",)}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("m5_k16", "names no cell"),
        ("m0_tau1_k4_q0", "m must be at least 1"),
        ("m2_tau1_k4_q3", "q = 3 exceeds m = 2"),
        ("m9_tau99_k4_q0", "the library holds 0 points"),
    ],
)
def test_an_invalid_cell_asked_for_alone_is_an_error(name, cause):
    with pytest.raises(ValueError, match=cause):
        cell_sweep(parse_study(TINY), "henon", name)
