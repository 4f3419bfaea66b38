"""What every job of the workflow does around its work: its log, its errors and its cost."""

import re
import resource
import shutil
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

_COST = re.compile(r"^took ([\d.]+) s, ([\d.]+) s of CPU, (\d+) MB$", re.MULTILINE)


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


@contextmanager
def running(job: Any) -> Iterator[Path]:
    """Run the body of a script, whose `snakemake` object is `job`. Gives the store's folder."""
    start = time.monotonic() - time.process_time()  # Start-up and imports count too.
    log, stamp = Path(job.log[0]), Path(job.input.stamp)
    _remove_older_stamps(stamp)
    try:
        with log.open("w", buffering=1) as file, redirect_stdout(file), redirect_stderr(file):
            try:
                yield stamp.parents[3]
            except Exception:
                traceback.print_exc()
                raise
            seconds, cpu = time.monotonic() - start, time.process_time()
            print(f"took {seconds:.2f} s, {cpu:.2f} s of CPU, {_peak_megabytes():.0f} MB")
    except ValueError as error:
        sys.exit(f"error: {job.output[0]}: {error}")
    except (OSError, RuntimeError) as error:
        # netCDF reports a full disk only as "HDF error" or "Permission denied".
        free = shutil.disk_usage(stamp.parent).free / 1e6
        sys.exit(f"error: {job.output[0]}: {error} ({free:,.1f} MB are free on its disk)")


def logged_cost(log: Path) -> Cost | None:
    """What the job that wrote this log took, if it finished."""
    found = _COST.search(log.read_text())
    return Cost(*map(float, found.groups())) if found else None


def _remove_older_stamps(stamp: Path) -> None:
    """So that going back to earlier settings needs a new stamp, and so a rerun."""
    for other in stamp.parent.iterdir():
        if other != stamp:
            other.unlink(missing_ok=True)


def _peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6
