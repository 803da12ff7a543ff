"""A small corpus, and ways to read its index."""

import json

import duckdb

NASTY = 'Robert\'); DROP TABLE x; -- said <b>"hi"</b> to $files.'
TEXTS = {
    "a.txt": "The old boat left the harbour. It sank.\n\n  Nobody came,\nso we left.\n",
    "deep/b [1].txt": f"{NASTY}\n\n***\n\nYes",
    "c.jsonl:1": "The dog ate the bread.",
    "mine": "The council met.\r\n\r\nIt rained.",
}


def rows(folder, columns="*"):
    query = f"SELECT {columns} FROM read_parquet(?)"
    return duckdb.connect().execute(query, [f"{folder}/shards/*.parquet"]).fetchall()


def search(cli, *arguments, folder="out"):
    return [*map(json.loads, cli("search", folder, *arguments, "--json").splitlines())]
