"""The indexing job on Ray Data, with one model in each worker."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from unittest.mock import patch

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
class RayRunner:
    """A runner on Ray. With no address, it starts its own on loopback, and stops it afterwards."""

    address: str | None = None
    workers: int | None = None
    writer = BoundedWriter

    def __post_init__(self) -> None:
        if not find_spec("ray"):
            raise ParserkerError("--ray needs Ray. Run: pip install 'spacy-parserker[ray]'")

    def __call__(self, arguments: tuple, tasks: list[dict[str, str]]) -> Iterator[object]:
        os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
        self._join() if self.address else self._start()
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

    def _start(self) -> None:
        # On any system this means loopback. Ray's processes read it, but this one may have already.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        import ray

        # Even with no dashboard and no usage reports, Ray's API server asks the cloud
        # providers' metadata addresses where it is. It has no switch, and the job needs none of it.
        with (
            patch("ray._private.node.Node.start_api_server"),
            patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        ):
            ray.init("local", include_dashboard=False, logging_level=logging.ERROR)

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
        kind = "GPU" if on_gpu else "CPU"
        places = int(resources.get(kind, 0))
        if (self.workers or 1) > places:
            raise ParserkerError(
                f"Each worker needs a {kind}, and Ray has {places}. Lower --workers, or add some."
            )
        workers = min(self.workers or places, len(tasks))
        ray.data.DataContext.get_current().enable_progress_bars = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        done = ray.data.from_items(tasks, override_num_blocks=len(tasks)).map(
            self.writer,
            fn_constructor_args=(MOST_TRIES, *others, on_gpu),
            compute=ray.data.ActorPoolStrategy(size=workers, max_tasks_in_flight_per_actor=1),
            num_cpus=1,
            num_gpus=int(on_gpu),
        )
        abandoned = []
        for row in done.iter_rows():
            abandoned += [row["name"]] * (row["outcome"] == "abandoned")
            yield row
        if abandoned:
            raise _report_abandoned(others[0], sorted(abandoned))


def _report_abandoned(folder: Path, names: list[str]) -> ParserkerError:
    passages = read_pending(folder, names[0])
    first, last = (f"{x.document}:{x.start}" for x in (passages[0], passages[-1]))
    more = f", and as many by each of {len(names) - 1} more" * (len(names) > 1)
    return ParserkerError(
        f"{MOST_TRIES} workers were killed by the shard {names[0]}, whose paragraphs run from "
        f"{first} to {last}{more}. The other shards are kept: give the workers more memory, or "
        "take that text out, and run the same command."
    )
