"""What goes wrong while an index is made or kept."""

import errno
import json
import os
import random
import shutil
import signal
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spacy_parserker import open_index
from spacy_parserker.errors import ParserkerError
from spacy_parserker.indexes import distributed, shards

from ..tiny import ROOT
from .samples import rows, search

POOL = pa.proxy_memory_pool(pa.default_memory_pool())  # It must outlive its buffers.


def fail_at_shard(monkeypatch, number, fail):
    """Call ``fail`` when half of a shard's file is written."""
    write = Path.write_bytes

    def write_half(path, data):
        if path.name.startswith(f"{number:06d}") and path.suffix == ".parquet":
            write(path, data[: len(data) // 2])
            fail()
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", write_half)


def count_shards(folder):
    return len([*Path(folder, "shards").iterdir()])


def hidden(folder):
    return {path.name for path in Path(folder).rglob(".*")} - {".lock"}


@pytest.mark.filterwarnings("ignore:A sentence has more")
def test_rows_share_a_long_sentence(cli, tmp_path):
    text = " ".join(["the old boat left the harbour and sank"] * 250)
    (tmp_path / "talk.txt").write_text(text)
    before = pa.default_memory_pool()
    pa.set_memory_pool(POOL)
    try:
        cli("index", "talk.txt", "out")
        hits = open_index("out").match("boat") + open_index("out").similar(0, limit=None)
    finally:
        pa.set_memory_pool(before)
    assert {hit["sentence"] for hit in hits} == {text} and len(hits) > 4000
    assert 0 < POOL.max_memory() < len(text) * len(hits) / 5
    assert rows("out", "DISTINCT sentence") == [(text,)]
    assert pq.read_table("out/shards").schema.field("sentence").type == pa.string()


def test_any_flipped_bit_is_noticed_and_mended(cli, corpus, tmp_path):
    cli("index", "in/a.txt", "out")
    shard, rng = min((tmp_path / "out/shards").iterdir()), random.Random(0)
    data = shard.read_bytes()
    searches = [lambda x: x.similar(0), lambda x: x.common_codes(), lambda x: x.count("boat")]
    for i, at in enumerate([0, -20, -6, -1, *rng.sample(range(len(data)), 14)]):
        damaged = bytearray(data)
        damaged[at] ^= 1 << rng.randrange(8)
        shard.write_bytes(damaged)
        with pytest.raises(ParserkerError, match=f"damaged .{shard.name} fails its checksum"):
            searches[i % 3](open_index("out"))
    cli("index", "in/a.txt", "out")
    assert shard.read_bytes() == data


def test_a_flipped_bit_in_a_page_of_format_1_is_noticed(tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/v1/index", tmp_path / "old")
    [shard] = (folder / "shards").iterdir()
    pq.write_table(pq.read_table(shard), shard, write_page_checksum=True)  # The fixture has none.
    codes, data = pq.read_metadata(shard).row_group(0).column(5), bytearray(shard.read_bytes())
    data[codes.dictionary_page_offset + codes.total_compressed_size - 2] ^= 1
    shard.write_bytes(data)
    with pytest.raises(ParserkerError, match="damaged.*CRC"):
        open_index(folder).similar(0)


def test_a_second_run_is_refused_while_the_first_runs(cli, corpus, monkeypatch):
    write, refused = shards.ShardWriter.__call__, []

    def start_another(self, task):
        if not refused:
            with pytest.raises(SystemExit, match="Another run .* is writing .*out") as error:
                cli("index", "in", "out", "--overwrite")
            refused.append(error)
        return write(self, task)

    monkeypatch.setattr(shards.ShardWriter, "__call__", start_another)
    cli("index", "in", "out")
    assert refused and len(search(cli, "--code=0")) == 10
    assert "Wrote" in cli("index", "in", "out")


def test_sigterm_leaves_only_whole_shards(cli, corpus, monkeypatch):
    before = signal.getsignal(signal.SIGTERM)
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="143"):
        fail_at_shard(patch, 1, lambda: signal.raise_signal(signal.SIGTERM))
        cli("index", "in", "out")
    assert not hidden("out") and count_shards("out") == 1 and rows("out")
    assert signal.getsignal(signal.SIGTERM) is before


def test_a_failed_write_names_its_file(cli, corpus, monkeypatch):
    def fill_the_disk():
        raise OSError(errno.ENOSPC, "No space left on device")

    fail_at_shard(monkeypatch, 1, fill_the_disk)
    with pytest.raises(SystemExit, match=r"No space left.*out.shards.000001-\w+\.parquet"):
        cli("index", "in", "out")
    assert not hidden("out")


def test_a_rerun_on_format_1_keeps_it_until_the_new_one_is_whole(cli, monkeypatch, tmp_path):
    folder = shutil.copytree(ROOT / "tests/fixtures/v1/index", tmp_path / "out")
    (tmp_path / "a.txt").write_text("\n".join(x for (x,) in rows("out", "DISTINCT sentence")))
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["inputs"] = [str((tmp_path / "a.txt").resolve())]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    old, rerun = open_index("out"), ["index", "a.txt", "out", "--model", folder / "model"]
    before = old.similar(0, limit=None)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        fail_at_shard(patch, 0, lambda: signal.default_int_handler(signal.SIGINT, None))
        cli(*rerun)
    assert open_index("out").similar(0, limit=None) == before
    cli(*rerun)
    after = open_index("out").similar("It sank.", limit=None)
    assert sorted(hit["text"] for hit in after) == sorted(hit["text"] for hit in before)
    assert after[0]["text"] == "It sank." and after[0]["content_distance"] is not None
    with pytest.raises(ParserkerError, match="made anew"):
        old.similar(0)


class Dying(distributed.BoundedWriter):
    def _read_doc(self, passage, doc):
        if passage.document == "c.jsonl:1":
            os._exit(1)
        return super()._read_doc(passage, doc)


@pytest.fixture
def cluster(monkeypatch):
    """Joining a cluster starts one, on loopback and with nothing that asks a metadata address."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    ray = pytest.importorskip("ray", reason="the ray extra is not installed")
    monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
    monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
    start = partial(ray.init, "local", include_dashboard=False, resources={"TPU": 0})
    monkeypatch.setattr(ray, "init", lambda address, **settings: start(**settings))


@pytest.mark.parametrize("where", ["--ray", "--address=127.0.0.1:1"])
def test_workers_give_the_same_rows_and_give_up_on_a_deadly_shard(
    cli, corpus, monkeypatch, request, where
):
    if where != "--ray":
        request.getfixturevalue("cluster")
    for runner in distributed.LocalRunner, distributed.RayRunner:
        monkeypatch.setattr(runner, "writer", Dying)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), os.pathsep)  # Workers import this file.
    monkeypatch.setattr(distributed, "MOST_TRIES", 1)
    cli("index", "in", "here")
    with pytest.raises(SystemExit, match=r"shard 000001-\w+, whose .* c.jsonl:1:0 to"):
        cli("index", "in", "there", where, "--workers=1")
    assert count_shards("there") == count_shards("here") - 1 > 1
    cli("index", "in", "there")
    assert rows("here") == rows("there")
