"""The process that adapts a model, so that the server stays quick and the work can be stopped."""

import signal
from multiprocessing.connection import Connection
from pathlib import Path

import torch

from ..components.pipelines import choose_device
from ..errors import ParserkerError, first_line
from ..learning.course import Course
from ..trees.tree import Tree
from .refusals import describe


def learn(
    trees: list[Tree], output: Path, source: str, lang: str, gpu: bool | None, server: Connection
) -> None:
    """Send a dictionary after each step, and at the end one with the scores or with an error.

    If the server has been killed, the next message ends this process too.
    """
    from ..training.api import teach  # The server imports this module, and needs no training.

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C stops the server, and that stops this.
    torch.set_num_threads(max(torch.get_num_threads() // 2, 1))  # The rest are for corrections.

    def watch(step: int, steps: int) -> None:
        server.send({"step": step, "steps": steps})

    try:
        choose_device(gpu)
        course = Course.divide(trees, [], seed=0)
        teach(course, output, source, lang, "checked trees", watch)
        server.send(
            {"held_out": len(course.held_out), "before": course.before, "after": course.after}
        )
    except BrokenPipeError:
        pass
    except (ParserkerError, OSError, RuntimeError) as error:
        is_ours = isinstance(error, ParserkerError)
        server.send({"error": describe(error) if is_ours else f"{first_line(error)}."})
