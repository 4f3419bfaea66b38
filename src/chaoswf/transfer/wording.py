"""What a search found, in sentences."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import xarray as xr

STATUSES = {
    "converged": "the estimate settled, and the model is stable",
    "not converged": "the iterations did not settle on a stable model; try a lower order",
    "over-parameterised": "a zero cancels a pole, and the model fits as well without the two",
    "singular": "the data cannot tell the parameters apart; try a lower order or a richer input",
    "unstable": "a pole lies on or outside the unit circle, so the simulated output diverges",
}
NO_EVIDENCE = "The output's own past explains it as well: no evidence that the input matters."


def verdict(summary: "xr.Dataset", number: Callable[[float], str]) -> list[str]:
    """Describe the best fit of a `summarise` Dataset, and say what should give pause."""
    best = summary.isel(rank=0)
    na, nb, delay, status, r2 = (
        best[name].item() for name in ("na", "nb", "delay", "status", "r2")
    )
    stage = f", after {summary.attrs['rainfall']}" if summary.attrs["rainfall"] else ""
    lines = [f"Best of {summary.sizes['rank']:,}: na = {na}, nb = {nb}, delay = {delay}{stage}."]
    if status != "converged":
        return [*lines, f"No fit can be trusted. This one is {status}: {STATUSES[status]}."]
    constants = ", ".join(map(number, summary["time_constant"].values.tolist()))
    lines.append(
        f"Its simulated output has R² = {number(r2)}. The steady-state gain is "
        f"{number(best['gain'].item())} and the offset {number(best['offset'].item())}."
    )
    if constants:
        lines.append(f"Time constants, in samples: {constants}.")
    if not summary["input_matters"]:
        lines.append(NO_EVIDENCE)
    if summary["delay"].min() < delay == summary["delay"].max():
        lines.append("The delay is the longest that was tried: try longer ones.")
    return lines
