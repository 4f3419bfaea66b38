"""`cw.diagnose`, with no options, against known answers."""

import argparse
import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np

import chaoswf as cw
from benchmarks import controls, tangent_orbits
from benchmarks.side_by_side import print_header, print_row

LENGTH = 20000
# name: (system, parameters, dt, reference exponent, reference correlation dimension)
TEXTBOOK = {
    "Hénon": ("henon", {}, 1, 0.419, "1.22"),
    "Logistic": ("logistic", {}, 1, np.log(2), "1"),
    "Lorenz": ("lorenz", {}, 0.01, 0.906, "2.05"),
    "Rössler": ("rossler", {}, 0.1, 0.0714, "1.99"),
    "Mackey-Glass 17": ("mackey_glass", {"delay": 17}, 1, 0.0052, "1.95"),
    "Mackey-Glass 30": ("mackey_glass", {"delay": 30}, 1, 0.0071, "3.15"),
    "Mackey-Glass 100": ("mackey_glass", {"delay": 100}, 1, 0.0036, "7.5"),
}
SPOILERS = {
    "clean": lambda x, random: x,
    "1 % noise": lambda x, random: x + 0.01 * x.std() * random.standard_normal(len(x)),
    "8 bits": lambda x, random: np.rint(255 * (x - x.min()) / np.ptp(x)),
}


def extremes(values, style):
    found = [value for value in values if not np.isnan(value)]
    if not found:
        return "none"
    span = " to ".join(dict.fromkeys(format(value, style) for value in (min(found), max(found))))
    return span if len(found) == len(values) else f"{span} ({len(found)} of {len(values)})"


def verdicts(results):
    counts = Counter(result.chaotic.item() for result in results)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def textbook_table(seed, repeats):
    print_header("System", "Data", "Exponent's error", "Dimension", "Reference", "Chaotic")
    for name, (system, parameters, dt, exponent, dimension) in TEXTBOOK.items():
        series = [
            cw.simulate(system, LENGTH, seed=seed, realisation=i, **parameters)
            for i in range(repeats)
        ]
        for label, spoil in SPOILERS.items():
            random = np.random.default_rng(seed)
            results = [cw.diagnose(spoil(x, random), dt) for x in series]
            errors = extremes([r.lyapunov.item() / exponent - 1 for r in results], "+z.0%")
            dimensions = extremes([r.correlation_dimension.item() for r in results], ".2f")
            print_row(name, label, errors, dimensions, dimension, verdicts(results))


def exponent_table(systems, seed):
    print_header(
        "System", "True exponent", "20,000 points", "2 % noise", "3,000 points", "Every 4th sample"
    )
    random, errors, covered, results = np.random.default_rng(seed), [], 0, []
    for name, (advance, start, dt, variable) in systems.items():
        start = np.add(start, 1e-3 * random.random(len(start)))
        x, exponent = tangent_orbits.orbit(advance, start, dt, 3 * LENGTH, variable)
        noisy = x[LENGTH : 2 * LENGTH] + 0.02 * x.std() * random.standard_normal(LENGTH)
        cells = []
        for values, step in ((x[:LENGTH], dt), (noisy, dt), (x[-3000:], dt), (x[::4], 4 * dt)):
            results.append(result := cw.diagnose(values, step))
            error, verdict = result.lyapunov.item() / exponent - 1, result.chaotic.item()
            cell = "none" if np.isnan(error) else f"{error:+z.0%}"
            usual = "undetermined" if np.isnan(error) else "yes"
            cells.append(cell if verdict == usual else f"{cell}, {verdict}")
            if not np.isnan(error):
                errors.append(abs(error))
                covered += abs(error) * exponent <= 2 * result.lyapunov_uncertainty.item()
        print_row(name, f"{exponent:.3g}", *cells)
    print(
        f"\n{len(errors)} estimates from {len(results)} series: median error "
        f"{np.median(errors):.0%}, {sum(error <= 0.2 for error in errors)} within 20%, "
        f"{covered} within twice their uncertainty. Verdicts: {verdicts(results)}."
    )


def control_table(cases, seed, repeats):
    print_header("Not chaotic", "Verdict")
    for name, (make, length) in cases.items():
        randoms = np.random.default_rng(seed).spawn(repeats)
        print_row(name, verdicts([cw.diagnose(make(length, random)) for random in randoms]))


def measured_table(data):
    print_header("Measured series", "Points", "Exponent per sample", "Dimension", "Chaotic")
    for name, file, column in (
        ("Santa Fe laser", "santa_fe_laser.txt", None),
        ("Chua circuit", "Chua_ai0_6_10.dat", None),
        ("Monthly sunspots", "SN_m_tot_V2.0.csv", 4),
        ("Flow of the Fulda", "fulda_climate.csv", "Q"),
    ):
        x = cw.read_series(data / "series" / file, column)
        result = cw.diagnose(x)
        estimates = (
            extremes([result[e].item()], ".3g") for e in ("lyapunov", "correlation_dimension")
        )
        print_row(name, f"{len(x):,}", *estimates, result.chaotic.item())
    for file in sorted((data / "dysts").glob("*.json.gz")):
        series = [case["train"] for case in json.loads(gzip.decompress(file.read_bytes())).values()]
        results = [cw.diagnose(x) for x in series]
        print_row(
            f"dysts, {file.name.split('_')[0]} a period", len(series[0]), "", "", verdicts(results)
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=101)
    parser.add_argument("--repeats", type=int, default=4)
    parser.add_argument("--data", type=Path, help="a folder that holds series/ and dysts/")
    parser.add_argument("--only", choices=["tuned", "unseen"])
    options = parser.parse_args()
    if options.only != "unseen":
        textbook_table(options.seed, options.repeats)
        exponent_table(tangent_orbits.TUNED_ON, options.seed)
        control_table(controls.TUNED_ON, options.seed, options.repeats)
    if options.only != "tuned":
        exponent_table(tangent_orbits.UNSEEN, options.seed)
        control_table(controls.UNSEEN, options.seed, options.repeats)
    if options.data:
        measured_table(options.data)


if __name__ == "__main__":
    main()
