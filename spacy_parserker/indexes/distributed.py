"""The indexing job on several workers, each with its own model: here, or on a Ray cluster."""

import logging
import multiprocessing
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from ..components.pipelines import choose_device
from ..errors import ParserkerError, first_line
from .manifest import PENDING
from .shards import ShardWriter, read_pending

MOST_TRIES = 3


class BoundedWriter(ShardWriter):
    """A worker that gives up on a shard that has killed others. Ray would try it for ever."""

    def __init__(self, most_tries: int, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.most_tries = most_tries

    def __call__(self, task: dict[str, str]) -> dict[str, str]:
        with (self.folder / PENDING / f"{task['name']}.tries").open("ab") as tally:
            tries = tally.tell()
            tally.write(b".")
        if tries >= self.most_tries:
            return task | {"outcome": "abandoned"}
        return super().__call__(task) | {"outcome": "written"}


@dataclass
class LocalRunner:
    """A runner on this machine's GPUs, or else its CPUs.

    It starts no Ray, which would ask the cloud providers' metadata addresses where it is, and has
    no public switch against that.
    """

    workers: int | None = None
    writer = BoundedWriter

    def __call__(self, arguments: tuple, tasks: list[dict[str, str]]) -> Iterator[object]:
        *others, gpu = arguments
        on_gpu = choose_device(gpu)
        places = max(torch.cuda.device_count(), 1) if on_gpu else os.cpu_count() or 1
        workers = min(_count_workers(self.workers, places, on_gpu), len(tasks))
        rows = self._run((MOST_TRIES, *others, on_gpu), workers, [*reversed(tasks)])
        return _check_outcomes(others[0], rows)

    def _run(self, arguments: tuple, workers: int, waiting: list[dict[str, str]]) -> Iterator[Any]:
        """Each worker is a pool of one process, so that its death stops no other's shard."""

        def start() -> ProcessPoolExecutor:
            return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))

        pools, idle = [start() for _ in range(workers)], [*range(workers)]
        deaths = Counter[str]()
        running: dict[Future, tuple[int, dict[str, str]]] = {}
        try:
            while waiting or running:
                while waiting and idle:
                    job = idle.pop(), waiting.pop()
                    running[pools[job[0]].submit(_work, self.writer, arguments, *job)] = job
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    number, task = running.pop(future)
                    idle.append(number)
                    try:
                        yield future.result()
                    except BrokenProcessPool:
                        pools[number] = start()
                        deaths[task["name"]] += 1
                        if deaths[task["name"]] < MOST_TRIES:
                            waiting.append(task)
                        else:
                            yield task | {"outcome": "abandoned"}
        finally:
            for pool in pools:
                pool.shutdown()


@dataclass
class RayRunner:
    """A runner on the Ray cluster at an address."""

    address: str
    workers: int | None = None
    writer = BoundedWriter

    def __post_init__(self) -> None:
        if not find_spec("ray"):
            raise ParserkerError("--address needs Ray. Run: pip install 'spacy-parserker[ray]'")
        if self.address in ("", "local"):  # Ray would start a cluster of its own.
            raise ParserkerError("--address names no cluster. On this machine, use --workers.")

    def __call__(self, arguments: tuple, tasks: list[dict[str, str]]) -> Iterator[object]:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        self._join()
        import ray

        try:
            yield from self._run(arguments, tasks)
        except ray.exceptions.RayError as error:
            raise ParserkerError(
                f"A worker failed: {str(error).strip().splitlines()[-1].rstrip('.')}. "
                "The shards that are done are kept: mend that, and run the same command."
            ) from error
        finally:
            ray.shutdown()

    def _join(self) -> None:
        import ray

        try:
            ray.init(self.address, logging_level=logging.ERROR)
        except (ConnectionError, ValueError) as error:
            raise ParserkerError(
                f"Cannot reach Ray: {first_line(error)}. Check --address."
            ) from error

    def _run(self, arguments: tuple, tasks: list[dict[str, str]]) -> Iterator[object]:
        import ray
        import ray.data

        *others, gpu = arguments
        resources = ray.cluster_resources()
        on_gpu = bool(resources.get("GPU")) if gpu is None else gpu
        places = int(resources.get("GPU" if on_gpu else "CPU", 0))
        workers = min(_count_workers(self.workers, places, on_gpu), len(tasks))
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        done = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
            self.writer,
            # Unless a GPU was asked for, a worker that cannot use its own takes the CPU.
            fn_constructor_args=(MOST_TRIES, *others, gpu if on_gpu else False),
            compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        return _check_outcomes(others[0], done.iter_rows())


def _work(writer: Any, arguments: tuple, number: int, task: dict[str, str]) -> Any:
    return _make_writer(writer, arguments, number)(task)


@cache
def _make_writer(writer: type[BoundedWriter], arguments: tuple, number: int) -> BoundedWriter:
    """The one writer of a local worker's process, on the GPU of that number or on one CPU."""
    torch.set_num_threads(1)
    choose_device(arguments[-1], number)
    return writer(*arguments)


def _count_workers(wanted: int | None, places: int, on_gpu: bool) -> int:
    if (wanted or 1) > places:
        kind = "GPU" if on_gpu else "CPU"
        raise ParserkerError(
            f"Each worker needs a {kind}, and there are {places}. Lower --workers."
        )
    return wanted or places


def _check_outcomes(folder: Path, rows: Iterable[dict[str, str]]) -> Iterator[object]:
    abandoned = []
    for row in rows:
        abandoned += [row["name"]] * (row["outcome"] == "abandoned")
        yield row
    if abandoned:
        raise _report_abandoned(folder, sorted(abandoned))


def _report_abandoned(folder: Path, names: list[str]) -> ParserkerError:
    passages = read_pending(folder, names[0])
    first, last = (f"{x.document}:{x.start}" for x in (passages[0], passages[-1]))
    more = f", and as many by each of {len(names) - 1} more" * (len(names) > 1)
    return ParserkerError(
        f"{MOST_TRIES} workers were killed by the shard {names[0]}, whose paragraphs run from "
        f"{first} to {last}{more}. The other shards are kept: give the workers more memory, or "
        "take that text out, and run the same command."
    )
