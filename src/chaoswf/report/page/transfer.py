"""The page's section on a transfer function."""

import xarray as xr

from chaoswf.report.figures.gallery import Location
from chaoswf.report.figures.transfer import CORRECTION_LABELS
from chaoswf.report.page.inputs import Section, Table
from chaoswf.report.wording import number_text
from chaoswf.transfer.wording import verdict

_FITS_SHOWN = 10
_MOST_LEADS = 12
_CRITERIA = {"bic": "BIC", "yic": "YIC", "r2": "R²", "aic": "AIC", "evn": "EVN"}


def transfer_section(results: Location, figures: Location) -> Section:
    summary = xr.load_dataset(results)
    training, test = summary.attrs["training"], summary.sizes["time"] - summary.attrs["training"]
    names = (summary[name].attrs["long_name"] for name in ("input", "output"))
    paragraphs = [
        f"From {' to '.join(names)}, in {summary.attrs['source']}. Fitted by the method "
        f"{summary.attrs['method']} to the first {training:,} points, with {test:,} held out.",
        " ".join(verdict(summary, number_text)),
    ]
    tables = [_ranking(summary), _coefficients(summary)]
    if "nrmse" in summary:
        paragraphs.append(f"On the held-out part, R² = {number_text(summary['test_r2'].item())}.")
        tables.append(_skill(summary))
    return Section(f"Transfer function: {summary.attrs['name']}", paragraphs, tables, figures)


def _ranking(summary: xr.Dataset) -> Table:
    columns = ["na", "nb", "delay", *_CRITERIA, "variance", "condition", "status"]
    fits = summary[columns].to_dataframe().head(_FITS_SHOWN)
    rows = [
        [rank, na, nb, delay, *map(_criterion, criteria), *map(number_text, (variance, size)), end]
        for rank, na, nb, delay, *criteria, variance, size, end in fits.itertuples()
    ]
    header = ["Rank", "na", "nb", "Delay", *_CRITERIA.values(), "σ²", "Condition of P", "Status"]
    caption = (
        f"The first {len(rows)} of {summary.sizes['rank']:,} structures, ranked by "
        f"{_CRITERIA[summary.attrs['rank_by']]}. σ² is the variance of the simulation's errors."
    )
    return Table(caption, header, rows)


def _criterion(value: float) -> str:
    """Neighbours in the ranking often differ only in the third decimal."""
    return f"{value:.3f}".replace("-", "−")


def _coefficients(summary: xr.Dataset) -> Table:
    columns = {"estimate": "Estimate", "standard_error": "Standard error"}
    if "nvr" in summary:
        columns["nvr"] = "Noise variance ratio of its drift"
    table = summary[list(columns)].to_dataframe()
    rows = [[name, *map(number_text, values)] for name, *values in table.itertuples()]
    caption = "The best fit's coefficients."
    if summary.attrs.get("path_status", "converged") != "converged":
        caption += f" Do not trust the paths: their estimate is {summary.attrs['path_status']}."
    return Table(caption, ["Parameter", *columns.values()], rows)


def _skill(summary: xr.Dataset) -> Table:
    rows = []
    for lead in summary.horizon.values[:: 1 + (summary.sizes["horizon"] - 1) // _MOST_LEADS]:
        one = summary.sel(horizon=lead)
        known = one["nrmse"].sel(future_input="measured", correction=list(CORRECTION_LABELS))
        blind = one["nrmse"].sel(future_input="expected", correction="ar")
        errors = [*known.values, blind.item(), one["persistence_nrmse"].item()]
        reads = "measured future" if one["beyond_delay"] else "past only"
        rows.append([lead, reads, *map(number_text, errors)])
    labels = [label[0].upper() + label[1:] for label in CORRECTION_LABELS.values()]
    header = ["Lead", "Input used", *labels, "AR, past input only", "Persistence"]
    caption = (
        "NRMSE on the held-out part. A lead beyond the delay that uses the measured future input "
        "shows what a perfect forecast of the input would allow."
    )
    return Table(caption, header, rows)
