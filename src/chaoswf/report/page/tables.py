"""The page's tables of characteristic values and of best cells, as text."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from chaoswf.diagnostics.layout import ESTIMATES
from chaoswf.report.analysis.published import Reference, references
from chaoswf.report.page.inputs import Table
from chaoswf.report.statistics import median, spread
from chaoswf.report.wording import band_text, number_text, range_text, with_units

_BASELINES = {"persistence": "Persistence", "ar": "AR"}


def characteristic_values(diagnostics: xr.Dataset, settings: Mapping[str, Any]) -> Table:
    """Each estimate beside its published value. With realisations, their median and spread."""
    known = references(settings)
    count = diagnostics.sizes["realisation"]
    sources = list(dict.fromkeys(reference.source for reference in known.values()))
    estimates, spreads = zip(
        *(_estimate_texts(diagnostics, name) for name in ESTIMATES), strict=True
    )
    columns = {
        "Measure": [_measure_text(diagnostics[name]) for name in ESTIMATES],
        "Median" if count > 1 else "Estimate": estimates,
        "Reference": [_reference_text(known.get(name), sources) for name in ESTIMATES],
        band_text() if count > 1 else "Uncertainty": spreads,
        "Remark": [_remark(diagnostics, name) for name in ESTIMATES],
    }
    caption = f"Over {count} realisations. " if count > 1 else ""
    if known:
        notes = "; ".join(f"[{number}] {source}" for number, source in enumerate(sources, 1))
        caption += f"Reference values are for the system without noise: {notes}."
    else:
        del columns["Reference"]
    return _table(caption, columns)


def chaos_verdict(diagnostics: xr.Dataset) -> tuple[str, str]:
    """The commonest answer to "is it chaotic?", with how many gave it and why."""
    answers = diagnostics.chaotic.values.tolist()
    answer, count = Counter(answers).most_common(1)[0]
    reason = str(diagnostics.chaotic_reason.values[answers.index(answer)])
    share = f"In {count} of {len(answers)} realisations. The first of them: "
    return answer, (share if len(answers) > 1 else "") + reason


def best_table(best: pd.DataFrame, textbook: tuple[int, int], conditions: str) -> Table:
    """The result of `best_by_horizon`, with the textbook's embedding and any baselines."""
    columns: dict[str, Any] = {
        "T": best.horizon,
        "m": best.m,
        "τ": best.tau,
        "Window": best.window,
        "k": best.k,
        "q": best.q,
        "NRMSE": best.nrmse.map(number_text),
        "95 % interval": map(range_text, best.low, best.high),
    }
    caption = f"{best.attrs['split']} {f'With {conditions}. ' if conditions else ''}"
    caption += f"The textbook embedding, m = {textbook[0]} and τ = {textbook[1]}, "
    if "textbook" in best:
        caption += "has its k and q chosen in the same way."
        columns["Textbook"] = best.textbook.map(number_text)
        columns["Its k, q"] = map("{}, {}".format, best.textbook_k, best.textbook_q)
        gain = best.textbook / best.nrmse.where(best.nrmse > 0)
        columns["Textbook ÷ best"] = gain.map(number_text)
    else:
        caption += "was not scored under these conditions."
    columns |= {
        label: best[name].map(number_text) for name, label in _BASELINES.items() if name in best
    }
    return _table(caption, columns)


def _table(caption: str, columns: Mapping[str, Any]) -> Table:
    return Table(caption.strip(), list(columns), list(zip(*columns.values(), strict=True)))


def _measure_text(estimate: xr.DataArray) -> str:
    name = estimate.attrs["long_name"]
    name = name if name.startswith("p-") else name[0].upper() + name[1:]
    return with_units(name, estimate.attrs)


def _estimate_texts(diagnostics: xr.Dataset, name: str) -> list[str]:
    values = diagnostics[name].values
    centre = median(diagnostics[name])
    if np.isnan(centre):
        return ["none", "–"]
    if len(values) == 1:
        uncertainty = diagnostics[f"{name}_uncertainty"].item()
        return [_count_text(centre), f"± {uncertainty:.2g}" if uncertainty > 0 else "–"]
    band = spread(values, axis=0)
    ends = [float(band.low), float(band.high)]
    if all(value.is_integer() for value in values[~np.isnan(values)]):
        ends = np.round(ends).tolist()
    return [_count_text(centre), " to ".join(dict.fromkeys(map(_count_text, ends)))]


def _count_text(value: float) -> str:
    """Lags and dimensions that are whole numbers are written so."""
    return f"{value:,.0f}" if round(value, 9).is_integer() and value >= 1 else number_text(value)


def _reference_text(reference: Reference | None, sources: list[str]) -> str:
    if reference is None:
        return "–"
    return f"{reference.value:.3g} [{sources.index(reference.source) + 1}]"


def _remark(diagnostics: xr.Dataset, name: str) -> str:
    reasons = [reason for reason in diagnostics[f"{name}_reason"].values.tolist() if reason]
    count = diagnostics.sizes["realisation"]
    if not reasons:
        return ""
    commonest = Counter(reasons).most_common(1)[0][0]
    return commonest if len(reasons) == count else f"In {len(reasons)} of {count}: {commonest}"
