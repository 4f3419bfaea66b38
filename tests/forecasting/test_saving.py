"""What a saved model's file holds, and which are refused. The contract suite saves every model."""

import json
import re

import numpy as np
import pytest
from stored_models import FOLDER, latest_forecast

import chaoswf as cw
from chaoswf.forecasting import fitted, saving
from chaoswf.forecasting.registry import MODELS
from chaoswf.forecasting.stored_names import CLASSES

X = cw.simulate("henon", 200)
STORED = json.loads((FOLDER / "forecasts.json").read_text())


@pytest.fixture
def path(tmp_path):
    cw.fit(X, 2, "ar").save(tmp_path / "model")
    return tmp_path / "model"


def edit(path, old, new):
    with np.load(path, allow_pickle=False) as archive:
        entries = dict(archive)
    text = entries["description"].tobytes().decode()
    assert old in text
    entries["description"] = np.frombuffer(text.replace(old, new).encode(), np.uint8)
    with path.open("wb") as file:
        np.savez(file, **entries)


def test_the_file_has_the_name_given_and_states_its_versions(path):
    with np.load(path, allow_pickle=False) as archive:
        header = json.loads(archive["description"].tobytes())
    assert (header["format_version"], header["chaoswf_version"]) == (1, cw.__version__)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "format_version 2, and this chaoswf reads"),
        ('"ar"', '"fractions:Fraction"', "no part of a model"),
        ('"ar"', '"chaoswf.models.ar:AR"', "no part of a model"),
        ('"ar"', '"chaoswf.models.base:ABC"', "no part of a model"),
        ('"order"', '"disorder"', "damaged"),
    ],
)
def test_other_formats_and_foreign_classes_are_refused(path, old, new, message):
    edit(path, old, new)
    with pytest.raises(ValueError, match=message):
        cw.load_model(path)


def test_a_damaged_or_absent_file_is_refused(path):
    content = path.read_bytes()
    for damaged in (b"", b"1, 2, 3", content[:-50], content.replace(X[5].tobytes(), bytes(8))):
        path.write_bytes(damaged)
        with pytest.raises(ValueError, match="not a saved model"):
            cw.load_model(path)
    with pytest.raises(ValueError, match=r"cannot read .* No such file"):
        cw.load_model(path.with_name("absent"))


def test_a_backtest_that_was_run_is_not_run_again(path, monkeypatch):
    model = cw.load_model(path)
    expected = model.predict_interval(X)
    model.save(path)
    monkeypatch.delattr(fitted, "backtest")
    assert cw.load_model(path).predict_interval(X).identical(expected)


@pytest.mark.parametrize("name", STORED)
def test_a_file_from_an_earlier_release_forecasts_as_it_did(name):
    model = cw.load_model(FOLDER / f"{name}.npz")
    result = latest_forecast(model)
    np.testing.assert_allclose(result.forecast[0], STORED[name], atol=1e-6)
    assert (result.lower < result.upper).all()
    assert model.summary.startswith("Model: ")


def test_every_model_and_every_part_has_a_stored_file():
    parts = set()
    for name in STORED:
        with np.load(FOLDER / f"{name}.npz") as archive:
            parts.update(re.findall(r'"class": "(.*?)"', archive["description"].tobytes().decode()))
    assert parts == set(CLASSES), "add a case to tests/stored_models.py, and run it"
    assert set(MODELS.values()) <= set(CLASSES.values())


def test_a_later_release_opens_the_file(path, monkeypatch):
    expected = cw.load_model(path).predict(X)
    monkeypatch.setattr(saving, "FORMAT_VERSION", 2)
    assert cw.load_model(path).predict(X).identical(expected)
