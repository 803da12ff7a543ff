"""``extract`` against ``parse``: ``python -m spacy_parserker.benchmarks.extraction FILE``."""

from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..components.pipelines import load_pipeline
from ..corpus.extracting import extract_rows, write_csv, write_jsonl
from ..corpus.output import LineWriter
from ..corpus.streaming import parse_stream
from ..documents.reading import Reading, read_documents
from ..running import run_function
from .timing import race, table


def report(
    file: Annotated[Path, Argument(help="Text, in any format that `parse` reads.")],
    model: Annotated[str, Option(help="A labelled model.")] = "en_labelled",
    precision: Annotated[str | None, Option(help="By default fp32.")] = None,
    rounds: Annotated[int, Option(min=1, help="Take the median of this many runs.")] = 3,
) -> None:
    """Time each command from reading the file to its last line, with the model already loaded."""
    (nlp, prefix), reading = load_pipeline(model, precision=precision), Reading()

    def parse() -> Iterator[str]:
        for doc in parse_stream(nlp, read_documents(file, reading), reading):
            yield from LineWriter(prefix, "brackets")(doc)

    def extract() -> Iterator[dict]:
        return extract_rows(nlp, prefix, read_documents(file, reading), reading)

    sentences = sum(1 for _ in parse())  # This warms up, too.
    jobs = {
        "parse": lambda: deque(parse(), 0),
        "extract": lambda: deque(write_csv(extract()), 0),
        "extract --format jsonl": lambda: deque(write_jsonl(extract()), 0),
    }
    times = race(jobs, rounds)
    rows = [[name, f"{x:.2f}", f"{x / times['parse']:.2f}"] for name, x in times.items()]
    print(table([f"{model}, {sentences:,} sentences", "seconds", "ratio"], rows))


if __name__ == "__main__":
    run_function(report)
