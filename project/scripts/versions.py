"""Time this version's pipelines beside those of another, such as a release."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from spacy_parserker.errors import check_setting
from spacy_parserker.running import run_function

# For each line that it reads, it parses the text once and prints the CPU seconds. It runs in either
# version, so it uses only the public interface.
WORKER = """
import sys, time, spacy, torch
from pathlib import Path
torch.set_num_threads(1)
model, precision, file = sys.argv[1:]
texts, nlp = Path(file).read_text("utf-8").splitlines(), spacy.blank("en")
nlp.add_pipe("parserker", config={"pretrained": model, "precision": precision})
for _ in sys.stdin:
    began = time.process_time()
    count = sum(len(doc._.constituents) for doc in nlp.pipe(texts))
    print(time.process_time() - began, flush=True)
"""


def compare_versions(other: Path, text: Path, models: list[str], rounds: int = 9) -> None:
    """``other`` is the Python of an environment that has the other version.

    Each line of the text is a Doc. A model is named as MODEL or MODEL:PRECISION.
    """
    check_setting("other", str(other), other.is_file(), "the path of a Python program")
    check_setting("rounds", rounds, rounds >= 1, "1 or more")
    print("| model | here, ms | there, ms | ratio |\n| --- | --- | --- | --- |")
    for model in models:
        name, _, precision = model.partition(":")
        command = ["-P", "-c", WORKER, name, precision or "fp32", str(text)]
        with ExitStack() as stack:
            workers = [
                stack.enter_context(_start([x, *command])) for x in (sys.executable, str(other))
            ]
            # They take turns. The first round loads the models, and does not count.
            times = [[*map(_time_round, workers)] for _ in range(rounds + 1)][1:]
        here, there = (1000 * median(each) for each in zip(*times, strict=True))
        ratio = median(a / b for a, b in times)
        print(f"| {model} | {here:.0f} | {there:.0f} | {ratio:.2f} |", flush=True)


def _start(command: list[str]) -> subprocess.Popen:
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def _time_round(worker: subprocess.Popen) -> float:
    assert worker.stdin and worker.stdout
    worker.stdin.write(b"\n")
    worker.stdin.flush()
    return float(worker.stdout.readline())


if __name__ == "__main__":
    run_function(compare_versions)
