"""Reads the published findings, and runs the binary on them. README.md gives the format."""

from __future__ import annotations

import csv
import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any
Figure = tuple[str, float, str, float]  # name, value, ">=" or "<=", target


def run(binary: str, *args: str | Path) -> Json:
    done = subprocess.run([binary, *map(str, args), "--format", "json"], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{args[0]} exited {done.returncode}: {done.stderr.decode().strip()[-150:]}")
    return json.loads(done.stdout)


def by_record(rows: Json) -> dict[str, list[Json]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[Path(row["path"]).stem].append(row)
    return grouped


def contests(folder: Path) -> Iterator[tuple[str, dict[str, Json]]]:
    """Each contest's records, keyed by a file stem that tells nothing of the outcome."""
    for file in sorted(folder.glob("*.jsonl")):
        records = [json.loads(line) for line in file.open(encoding="utf-8")]
        yield file.stem, {f"{int(r['id'].split('#')[1]):04}": r for r in records}


def ask(binary: str, texts: dict[str, str], *args: str | Path) -> Json:
    """Write `texts` into a scratch findings folder and run one command over it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "findings")
        folder.mkdir()
        for stem, text in texts.items():
            (folder / f"{stem}.md").write_bytes(text.encode())
        root = () if "--root" in args else ("--root", scratch)
        return run(binary, *args, *root, folder)


def texts_of(records: dict[str, Json]) -> dict[str, str]:
    return {stem: record["text"] for stem, record in records.items()}


def valid_only(records: dict[str, Json]) -> dict[str, Json]:
    return {stem: r for stem, r in records.items() if r["outcome"] == "valid"}


def index_of(folder: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((folder / "index.tsv").open(encoding="utf-8"), delimiter="\t"))
