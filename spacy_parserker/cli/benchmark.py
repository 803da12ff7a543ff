from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..documents.reading import Reading
from ..errors import ParserkerError
from . import options, streams

PARTS = ("speed", "start-up", "chart", "scaling", "service")


@options.for_input("lines", "tokenized")
def benchmark(
    files: Annotated[
        list[Path] | None, Argument(help="English text. Each paragraph becomes a Doc.")
    ] = None,
    models: Annotated[
        list[str] | None,
        Option(
            "--model",
            "-m",
            help="MODEL or MODEL:PRECISION. By default en, en:fastest and en_small.",
        ),
    ] = None,
    parts: Annotated[
        list[str] | None,
        Option("--part", help=f"Any of {', '.join(PARTS)}. By default the first three."),
    ] = None,
    baseline: Annotated[
        str, Option(help="The stock transformer's model.")
    ] = "FacebookAI/roberta-base",
    rounds: Annotated[int, Option(min=1, help="Take the median of this many runs.")] = 3,
    reading: Reading = options.USUAL,
    gpu: options.Gpu = None,
) -> None:
    """Measure speed and memory, beside a stock transformer with no parser on top."""
    parts, models = parts or list(PARTS[:3]), models or ["en", "en:fastest", "en_small"]
    if unknown := set(parts) - set(PARTS):
        raise ParserkerError(f"There is no part {unknown.pop()!r}. Choose from {', '.join(PARTS)}.")
    documents = streams.open_documents(files, None, reading) if files else []
    text = "\n\n".join(document.read_text() for document in documents)
    if not text.strip() and parts != ["chart"]:
        raise ParserkerError("There is no text to parse. Name a text file, or use --part chart.")

    from ..benchmarks import chart, pipeline, processes
    from ..components.pipelines import choose_device

    on_gpu = choose_device(gpu)
    reports = {
        "speed": lambda: pipeline.report(text, models, baseline, rounds, on_gpu),
        "start-up": lambda: processes.start_up(text, models, baseline, rounds, on_gpu),
        "chart": lambda: chart.report("cuda" if on_gpu else "cpu"),
        "service": lambda: processes.service(text, models[0], on_gpu),
        "scaling": lambda: processes.scaling(text, models[0], on_gpu),
    }
    for part in parts:
        for table in reports[part]():
            print(table, flush=True)
