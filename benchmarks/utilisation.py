"""What a finished study cost, and how busy its jobs would keep a larger machine.

    python -m benchmarks.utilisation DIR --configfile config/full.yaml --cores 32

It replays the times in the study's logs, so use a run that began with no results.
"""

import argparse
import heapq
from pathlib import Path

from chaoswf.study.jobs.running import logged_cost
from chaoswf.study.planning.plan import Plan
from chaoswf.study.settings.loading import load_study


def prerequisites(study):
    """For each job, named as its log is, the jobs that it waits for; in order of priority."""
    plan, jobs = Plan(study), {"kernels/engine": [], "kernels/diagnostics": []}
    for series in study.series:
        made, diagnosed = f"series/{series.name}", f"diagnostics/{series.name}"
        solver = f"kernels/{getattr(series, 'system', '')}"
        shards = [f"predictions/{name}" for name in plan.shards_of(series.name)]
        jobs |= {
            solver: [],
            made: [solver],
            f"suggestions/{series.name}": [made],
            diagnosed: [made, "kernels/diagnostics"],
            f"portraits/{series.name}": [diagnosed],
            f"textbook/{series.name}": [diagnosed, *shards],
        }
    for sweep, shards in plan.needs.items():
        jobs[f"cubes/{sweep}"] = [f"predictions/{name}" for name in shards]
        jobs[f"figures/{sweep}"] = [f"cubes/{sweep}"]
    for name, shard in plan.shards.items():
        chosen = [] if shard.sweep.is_complete else [f"suggestions/{shard.series.name}"]
        jobs[f"predictions/{name}"] = [f"series/{shard.series.name}", "kernels/engine", *chosen]
    return jobs | {"page": list(jobs)}


def duration(seconds, waits_for, cores):
    """How long these jobs take, if a free core always starts the first one that is ready."""
    waiting, running, unfinished, now = list(seconds), [], set(seconds), 0.0
    while unfinished:
        ready = [job for job in waiting if unfinished.isdisjoint(waits_for[job])]
        for job in ready[: cores - len(running)]:
            waiting.remove(job)
            heapq.heappush(running, (now + seconds[job], job))
        now, finished = heapq.heappop(running)
        unfinished.remove(finished)
    return now


def print_stages(costs):
    print("| Stage | Jobs | Seconds | CPU seconds | Longest job, s | Peak memory, MB |")
    print("|---|--:|--:|--:|--:|--:|")
    for stage in [*dict.fromkeys(job.partition("/")[0] for job in costs), ""]:
        seconds, cpu, memory = zip(
            *(c for j, c in costs.items() if j.startswith(stage)), strict=True
        )
        print(
            f"| {stage or 'all'} | {len(seconds)} | {sum(seconds):,.0f} | {sum(cpu):,.0f} "
            f"| {max(seconds):.1f} | {max(memory):,.0f} |"
        )


def print_replays(costs, waits_for, cores):
    print(f"| Replayed on {cores} cores | Seconds | Busy |\n|---|--:|--:|")
    for title, stage in [("The shards", "predictions/"), ("Every job, with its waits", "")]:
        seconds = {job: cost.seconds for job, cost in costs.items() if job.startswith(stage)}
        elapsed = duration(seconds, waits_for, cores)
        print(f"| {title} | {elapsed:.0f} | {sum(seconds.values()) / elapsed / cores:.0%} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path)
    parser.add_argument("--configfile")
    parser.add_argument("--cores", type=int, default=32)
    given = parser.parse_args()

    waits_for = prerequisites(load_study(given.directory, given.configfile))
    logs = {job: given.directory / "logs" / f"{job}.log" for job in waits_for}
    costs = {job: cost for job, log in logs.items() if log.exists() and (cost := logged_cost(log))}
    if any(job.startswith("predictions/") and job not in costs for job in logs):
        parser.error("some shards have no log: the study is unfinished, or its engine has changed")
    print_stages(costs)
    print()
    print_replays(costs, waits_for, given.cores)
    folders = [given.directory / name for name in ("results", "reports", "logs", ".snakemake")]
    sizes = [p.stat().st_size for folder in folders for p in folder.rglob("*") if p.is_file()]
    print(f"\n{len(sizes):,} files, {sum(sizes) / 1e9:.2f} GB")


if __name__ == "__main__":
    main()
