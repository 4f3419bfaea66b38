"""What a backtest says about a model: its errors beside the baselines', in numbers and in words."""

from contextlib import suppress

import numpy as np
import xarray as xr

from chaoswf.arrays import Floats, Integers
from chaoswf.forecasting.backtest import Backtest, backtest
from chaoswf.forecasting.labelling import HORIZON
from chaoswf.models.ar import AR
from chaoswf.models.base import Predictor, Record, TooFewPoints
from chaoswf.models.baselines import Mean, Persistence, Seasonal

BASELINES = {"ar": AR(), "seasonal": Seasonal(), "persistence": Persistence(), "mean": Mean()}
# Skill ends where the error reaches this share of that of forecasting the mean.
SKILL_THRESHOLD = 0.9
_MEMBERS_NAMED = 3


def evidence(predictor: Predictor, test: Backtest, record: Record, leads: Integers) -> xr.Dataset:
    """Backtest errors by horizon, NaN where the series was too short to check one."""
    members = predictor.members(leads)
    rmse, baselines = test.rmse(), _baseline_errors(record, test)
    lost = rmse >= SKILL_THRESHOLD * baselines["mean"]
    skill = int(np.append(0, test.leads)[np.argmax(np.append(lost, True))])
    lines = [
        f"Model: {predictor.describe()}.",
        *(_choice(members, leads) if len(members) > 1 else []),
        _comparison(test, baselines),
        _skill(skill, bool(lost.any()), test.leads),
    ]
    if test.leads[-1] < leads[-1]:
        lines.append(
            f"The backtest reaches horizon {test.leads[-1]}; later intervals are extrapolated."
        )
    errors = xr.Dataset(
        {
            "backtest_rmse": ("horizon", rmse, {"long_name": "RMSE in the backtest"}),
            "baseline_rmse": (
                ("baseline", "horizon"),
                list(baselines.values()),
                {"long_name": "RMSE of the baselines in the same backtest"},
            ),
        },
        {"horizon": test.leads, "baseline": list(baselines)},
    ).reindex(horizon=leads)
    errors["horizon"].attrs = HORIZON
    weights = (("member", "horizon"), list(members.values()), {"long_name": "weight of each model"})
    return errors.assign_coords(member=list(members)).assign(weight=weights).assign_attrs(
        model=predictor.describe(), summary="\n".join(lines), skill_horizon=skill,
        skill_ends=int(lost.any()), backtest_origins=len(test.origins),
    )  # fmt: skip


def _baseline_errors(record: Record, test: Backtest) -> dict[str, Floats]:
    errors = {name: np.full(len(test.leads), np.nan) for name in BASELINES}
    for name, model in BASELINES.items():
        with suppress(TooFewPoints):
            errors[name] = backtest(model, record, test.origins, test.leads).rmse()
    return errors


def _choice(members: dict[str, Floats], leads: Integers) -> list[str]:
    """The heaviest members at the first and at the last lead."""
    lines = []
    for column in dict.fromkeys([0, len(leads) - 1]):
        ranked = sorted(((row[column], name) for name, row in members.items()), reverse=True)
        ranked = [(weight, name) for weight, name in ranked if weight > 0]
        lines.append(f"At horizon {leads[column]}:")
        lines += [f"  {100 * weight:3.0f} % {name}" for weight, name in ranked[:_MEMBERS_NAMED]]
        if rest := ranked[_MEMBERS_NAMED:]:
            lines.append(f"  {100 * sum(weight for weight, _ in rest):3.0f} % {len(rest)} more")
    return lines


def _comparison(test: Backtest, baselines: dict[str, Floats]) -> str:
    def pooled(rmse: Floats) -> str:
        return f"{np.sqrt(np.mean(rmse**2)):.3g}"

    others = [f"{name} {pooled(rmse)}" for name, rmse in baselines.items() if np.isfinite(rmse[0])]
    return (
        f"RMSE from {len(test.origins)} backtest origins: {pooled(test.rmse())} "
        f"({', '.join(others)})."
    )


def _skill(skill: int, ends: bool, checked: Integers) -> str:
    if ends and skill == 0:
        return f"Already at horizon {checked[0]} it does little better than the mean, or worse."
    if ends:
        return f"Skill ends after horizon {skill}: next it does little better than the mean."
    return f"Skill lasts to horizon {skill}."
