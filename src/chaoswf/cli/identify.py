"""`chaoswf identify`: the transfer function from one column of a file to another."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import chaoswf as cw
from chaoswf.cli.formats import as_table, shown
from chaoswf.cli.options import number_list, with_shared_options
from chaoswf.cli.output import Output
from chaoswf.cli.source import Source

if TYPE_CHECKING:
    import pandas as pd
    import xarray as xr
    from matplotlib.figure import Figure

    from chaoswf.transfer.fit import Fit


@dataclass(frozen=True, kw_only=True)
class Results(Output):
    """Here --output names a column, so a file for the results is -o alone."""

    path: Annotated[
        Path | None, Option("-o", metavar="FILE", help="Write the full result: .csv or .nc.")
    ] = None


def _numbers(meaning: str, default: str) -> Any:
    return Option(metavar="LIST", help=f"{meaning}: 2, 1,2,4 or 1:3.  [default: {default}]")


@with_shared_options
def identify(
    source: Source,
    output: Results,
    u: Annotated[str, Option("--input", metavar="NAME", help="The input's column.")],
    y: Annotated[str, Option("--output", metavar="NAME", help="The output's column.")],
    na: Annotated[list[str] | None, _numbers("Orders of A", "1:3")] = None,
    nb: Annotated[list[str] | None, _numbers("Numbers of coefficients in B", "1:3")] = None,
    delay: Annotated[list[str] | None, _numbers("Delays, in samples", "0:10")] = None,
    method: Annotated[
        str, Option(metavar="NAME", help="sriv, iv, ls, recursive_sriv, recursive_iv or rls.")
    ] = "sriv",
    forgetting: Annotated[float, Option(metavar="FACTOR", help="For a recursive method.")] = 1.0,
    rainfall: Annotated[
        str | None, Option(metavar="STAGE", help="Effective rainfall: wetness or flow.")
    ] = None,
    temperature: Annotated[
        str | None, Option(metavar="NAME", help="The temperature's column, for wetness.")
    ] = None,
    rank_by: Annotated[str, Option(metavar="NAME", help="bic, aic, yic or r2.")] = "bic",
    top: Annotated[int, Option(min=1, metavar="COUNT", help="How many fits to print.")] = 10,
) -> None:
    """Find the transfer function from an input to an output.

    \b
    Example:
      chaoswf identify river.csv --input rain --output flow --delay 0:5 --plot fit.png
    """
    from chaoswf.transfer.summary import summarise

    lists = {"na": na, "nb": nb, "delay": delay}
    orders: dict[str, Any] = {name: number_list(text, name) for name, text in lists.items() if text}
    effect, cause, *others = source.read_columns([y, u, *filter(None, [temperature])])
    if effect.name == cause.name:
        raise ValueError(f"--input and --output are the same column, {effect.name}")
    warmth = others[0].values if others else None
    ranking = cw.identify(
        effect,
        cause,
        **orders,
        method=method,
        forgetting=forgetting,
        rainfall=rainfall,
        temperature=warmth,
        rank_by=rank_by,
    )
    summary, table = summarise(ranking, effect, cause, warmth), ranking.table().reset_index()
    fits = as_table(list(table), table.head(top).itertuples(index=False))
    output.deliver(
        text=f"{fits}\n\n{_details(ranking[0], summary)}",
        record={"read": effect.attrs["summary"], "best": _record(ranking[0]), "ranking": table},
        dataset=summary,
        table=lambda: _with_coefficients(table, summary),
        figure=lambda: _figure(summary),
    )


def _details(best: "Fit", summary: "xr.Dataset") -> str:
    from chaoswf.transfer.wording import verdict

    rows = zip(best.structure.names, best.parameters, best.standard_errors, strict=True)
    coefficients = as_table(["parameter", "estimate", "standard error"], rows)
    return "\n".join([*verdict(summary, shown), "", coefficients])


def _record(best: "Fit") -> dict[str, Any]:
    names = ("a", "b", "delay", "standard_errors", "gain", "offset", "time_constants", "status")
    return {name: getattr(best, name) for name in names} | {"rainfall": str(best.rainfall or "")}


def _with_coefficients(table: "pd.DataFrame", summary: "xr.Dataset") -> "pd.DataFrame":
    return table.join(summary["coefficients"].to_pandas(), on="rank")


def _figure(summary: "xr.Dataset") -> "Figure":
    from chaoswf.report.figures.transfer import transfer_overview

    return transfer_overview(summary)
