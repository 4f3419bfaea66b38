"""Bias, coverage and choice of structure on random systems; the gas furnace and the Fulda."""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

import chaoswf as cw
from benchmarks.side_by_side import print_header, print_row
from chaoswf.forecasting.transfer_skill import held_out_skill
from chaoswf.series.reading.read import read_columns

LENGTH, RUN_IN, NOISE = 4000, 300, 0.5
# The lag-one correlations of the input and of the noise.
CONDITIONS = {"white input, white noise": (0, 0), "AR(1) noise": (0, 0.8), "AR(1) input": (0.8, 0)}


def random_system(random, na):
    """Poles of radius 0.3 to 0.97, one to three coefficients in B, and no zero near a pole."""
    while True:
        poles = list(random.uniform(0.3, 0.97, na))
        if na > 1 and random.random() < 0.5:
            pole = random.uniform(0.5, 0.95) * np.exp(1j * random.uniform(0.2, 1.5))
            poles[:2] = pole, pole.conjugate()
        nb = random.integers(1, 4)
        b = random.uniform(0.4, 1, nb) * random.choice([-1, 1], nb)
        if all(abs(pole - zero) > 0.25 for pole in poles for zero in np.roots(b)):
            return cw.TransferFunction(np.poly(poles).real, b, random.integers(0, 6))


def observe(system, random, input_colour=0.0, noise_colour=0.0):
    u = lfilter([1], [1, -input_colour], random.normal(size=LENGTH + RUN_IN))
    noise = lfilter([1], [1, -noise_colour], random.normal(size=LENGTH))
    x = lfilter(np.pad(system.b, (system.delay, 0)), system.a, u)[RUN_IN:]
    return x + NOISE * x.std() * noise / noise.std(), u[RUN_IN:]


def bias(random, runs):
    system = cw.TransferFunction([1, -1.2, 0.5], [1, 0.5], 4)
    truth = np.append(system.a[1:], system.b)
    data = [observe(system, random) for _ in range(runs)]
    print_header(f"Mean of {runs} runs", "a1", "a2", "b0", "b1", "95 % intervals cover")
    print_row("truth", *truth, "")
    for method in ("ls", "iv", "sriv"):
        fits = [cw.identify(*pair, 2, 2, 4, method)[0] for pair in data]
        means = np.mean([fit.parameters for fit in fits], axis=0)
        cover = np.mean([covered(fit, system) for fit in fits])
        print_row(method, *(f"{mean:.3f}" for mean in means), f"{100 * cover:.1f} %")


def covered(fit, system):
    return abs(fit.parameters - np.append(system.a[1:], system.b)) < 1.96 * fit.standard_errors


def choice(random, runs):
    print_header(f"{runs} systems a row", "na", "Default", "YIC", "AIC", "95 % intervals cover")
    for name, colours in CONDITIONS.items():
        for na in (1, 2, 3):
            wins, cover = Counter(), []
            for _ in range(runs):
                system = random_system(random, na)
                truth = (system.na, system.nb, system.delay)
                ranking = cw.identify(*observe(system, random, *colours), delay=range(7))
                good = [fit for fit in ranking if fit.converged]
                wins["default"] += ranking[0].structure == truth
                wins["yic"] += min(good, key=lambda fit: fit.yic).structure == truth
                wins["aic"] += min(good, key=lambda fit: fit.aic).structure == truth
                cover += [*covered(next(fit for fit in ranking if fit.structure == truth), system)]
            shares = [*(count / runs for count in wins.values()), np.mean(cover)]
            print_row(name, na, *(f"{100 * share:.0f} %" for share in shares))


def gas_furnace(folder):
    y, u = read_columns(folder / "series/gas-furnace.csv", ["CO2", "InputGasRate"])
    print_header("Gas furnace", "na, nb, delay", "a1...", "b", "Gain", "R²")
    fits = {"First in rank": cw.identify(y, u)[0], "Given": cw.identify(y, u, 1, 3, 3)[0]}
    for name, fit in fits.items():
        numbers = fit.a[1:].round(2), fit.b.round(2), f"{fit.gain:.2f}", f"{fit.r2:.3f}"
        print_row(name, tuple(fit.structure), *numbers)


def fulda(folder):
    columns = read_columns(folder / "series/fulda_climate.csv", ["Q", "Prec", "tmean"])
    n = int((columns[0].time.dt.year < 1985).sum())
    y, u, temperature = (column.values for column in columns)
    fits = {
        "none": cw.identify(y[:n], u[:n])[0],
        "flow": cw.identify(y[:n], u[:n], rainfall="flow")[0],
        "wetness": cw.identify(y[:n], u[:n], rainfall="wetness", temperature=temperature[:n])[0],
    }
    skills = {stage: held_out_skill(fit, y, u, temperature, 3) for stage, fit in fits.items()}
    print_header("Fulda: rainfall stage", "na, nb, delay", "R², 1979-84", "R², 1985-88 (held out)")
    for stage, fit in fits.items():
        print_row(stage, tuple(fit.structure), f"{fit.r2:.2f}", f"{skills[stage].test_r2:.2f}")

    skill = skills["wetness"]
    print_header("Correction", "Future rain", "NRMSE, 1 day", "2 days", "3 days")
    for future in skill.future_input.values:
        for correction in skill.correction.values:
            errors = skill.nrmse.sel(future_input=future, correction=correction)
            print_row(correction, future, *(f"{error:.3f}" for error in errors.values))
    print_row("persistence", "", *(f"{error:.3f}" for error in skill.persistence_nrmse.values))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds series/{gas-furnace,fulda_climate}.csv")
    parser.add_argument("--seed", type=int, default=2027)
    parser.add_argument("--systems", type=int, default=50, help="for each row of the choice")
    arguments = parser.parse_args()
    generator = np.random.default_rng(arguments.seed)
    gas_furnace(arguments.data)
    fulda(arguments.data)
    bias(generator, 500)
    choice(generator, arguments.systems)
