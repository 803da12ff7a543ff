"""Timing rivals against each other, and printing the result."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence

import torch


def seconds(job: Callable[[], object]) -> float:
    """The time of one call, with any work that it left queued on a GPU."""
    start = time.perf_counter()
    job()
    if torch.cuda.is_initialized():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def race(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each job's median seconds. They take turns, so a busy spell slows them alike."""
    times = [{name: seconds(job) for name, job in jobs.items()} for _ in range(rounds)]
    return {name: statistics.median(lap[name] for lap in times) for name in jobs}


def split_spec(spec: str) -> tuple[str, str | None]:
    """The model and the precision of MODEL or MODEL:PRECISION."""
    model, colon, precision = spec.rpartition(":")
    return (model, precision) if colon and precision.isalnum() else (spec, None)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n"
