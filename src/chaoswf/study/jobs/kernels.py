"""Compiling numba's kernels into its disk cache, once, before the jobs that need them start."""


def compile_kernels(part: str) -> None:
    """`part` is "engine", "diagnostics" or a built-in system. Each imports only what it needs."""
    if part == "engine":
        from chaoswf.sweeps import engine

        engine.compile_kernels()
    elif part == "diagnostics":
        from chaoswf.diagnostics.dataset import diagnose

        x = [0.3]
        for _ in range(1000):  # Chaos, so that every estimate is attempted.
            x.append(3.99 * x[-1] * (1 - x[-1]))
        diagnose(x)
    else:
        from chaoswf.systems.realisations import simulate

        simulate(part, 2)
