"""Whether titles, severities and whole reports are read right."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path
from statistics import mean

from corpus import Figure, ask, by_record, contests, index_of, run, texts_of

SEVERITY_NAMES = {"Info": "Informational", "QA": "Informational", "Insight": "Informational"}


def letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def submissions(binary: str, folder: Path) -> list[Figure]:
    right = []
    for contest, records in contests(folder):
        listed = by_record(ask(binary, texts_of(records), "list"))
        for stem, record in records.items():
            found = listed[stem]
            heading = re.search(r"^#+ (.*)", record["text"], re.MULTILINE)
            title = letters(found[0]["title"] or "") if len(found) == 1 else None
            wanted = letters(heading[1]) if heading else ""
            titled = title is not None and title in wanted and 2 * len(title) >= len(wanted)
            stated = record["text"].startswith("auditor")  # Other layouts carry no severity line.
            right.append(titled and (not stated or found[0]["severity"] == record["claimed_severity"]))
            if not right[-1]:
                print(f"misread: {contest}#{int(stem)}")
    return [("read right", mean(right), ">=", 0.995)]


def reports(binary: str, folder: Path) -> list[Figure]:
    right, flagged = [], []
    for row in index_of(folder):
        if not row["findings"]:
            continue
        wanted: Counter[str] = Counter()
        for name, count in (pair.split("=") for pair in row["by_severity"].split()):
            wanted[SEVERITY_NAMES.get(name, name)] += int(count)
        listed = run(binary, "list", "--root", folder, folder / row["file"])
        found = Counter(finding["severity"] or "unrated" for finding in listed)
        if "H/M only" in row["verification"]:
            found = Counter({name: found[name] for name in ("High", "Medium")})
        if row["findings"] == "0":  # A file that is named may be taken for one free-form finding.
            right.append(found in (Counter(), Counter(unrated=1)))
        else:
            right.append(len(listed) == int(row["findings"]) if "unrated" in wanted else +found == wanted)
        flagged.append(any(d["rule"] == "unread-findings" for d in run(binary, "check", "--root", folder, folder / row["file"])))
        if not right[-1]:
            print(f"misread: {row['file']}: {dict(found)}, not {dict(wanted)}")
    return [("reports counted right", mean(right), ">=", 0.9),
            ("misread silently", mean(not r and not f for r, f in zip(right, flagged)), "<=", 0.05),
            ("doubted needlessly", mean(r and f for r, f in zip(right, flagged)), "<=", 0.12)]
