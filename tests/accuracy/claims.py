"""Whether the mistakes that authors really made are warned of, or shown the line that refutes them."""

from __future__ import annotations

import csv
import itertools
from collections import defaultdict
from pathlib import Path
from statistics import mean

from corpus import Figure, ask, by_record, contests

MOST_SHOWN = 5


def mistakes(binary: str, folder: Path, sources: Path) -> list[Figure]:
    """A mistake is met if its line draws a warning about the code, or if a refuting line is among those shown for it."""
    labels = list(csv.DictReader((folder / "mistakes.tsv").open(encoding="utf-8"), delimiter="\t"))
    submitted = {r["id"]: r["text"] for _, records in contests(folder / "judged") for r in records.values()}
    flagged, met, vouched, alarms, volume = [], defaultdict(list), [], [], []
    for source, group in itertools.groupby(sorted(labels, key=lambda label: label["source"]), lambda label: label["source"]):
        group = list(group)
        stems = {label["id"]: str(number) for number, label in enumerate(group)}
        texts = {stem: submitted.get(name) or (folder / "agents" / name).read_text(encoding="utf-8") for name, stem in stems.items()}
        receipts = by_record(ask(binary, texts, "evidence", "--root", sources / source))
        volume += [len({(line["file"], line["line"]) for row in receipts[stem] for line in row.get("shown") or []})
                   for name, stem in stems.items() if name in submitted]
        for label in group:
            rows = [row for row in receipts[stems[label["id"]]] if row["line"] == int(label["line"])]
            wrong = any(row["status"] == "wrong" for row in rows)
            if label["truth"] == "true":
                alarms.append(any(row["status"] == "wrong" and row["kind"] == "claim" for row in rows))
                if alarms[-1]:
                    print(f"false alarm: {label['id']}:{label['line']}: {label['statement']}")
                continue
            refuting = [place.rsplit(":", 1) for place in label["refuted_by"].split(",") if place]
            shown = [line for row in rows for line in (row.get("shown") or [])[:MOST_SHOWN]][:2 * MOST_SHOWN]
            flagged.append(wrong)
            met[label["kind"]].append(wrong or any(
                line["file"] == file and abs(line["line"] - int(number)) <= 1 for line in shown for file, number in refuting))
            if label["kind"] in ("wrong-line", "link-label"):
                vouched.append(not wrong and any(row["kind"] == "citation" and row["status"] == "verified" for row in rows))
            if not met[label["kind"]][-1]:
                print(f"missed: {label['id']}:{label['line']}: {label['kind']}: {label['statement']}")
    print({kind: f"{sum(hits)}/{len(hits)}" for kind, hits in sorted(met.items())})
    return [("flagged", mean(flagged), ">=", 0.25), ("met", mean(itertools.chain(*met.values())), ">=", 0.75),
            ("true claims warned", mean(alarms), "<=", 0.02), ("wrong places verified", mean(vouched), "<=", 0.12),
            ("lines shown for a finding", mean(volume), "<=", 12)]
