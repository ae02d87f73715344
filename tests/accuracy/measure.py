#!/usr/bin/env python3
"""Measure the `findings` binary on published findings.

    measure.py submissions BINARY DIR           titles and severities read from DIR/*.jsonl
    measure.py reports     BINARY DIR           findings counted in the reports of DIR/index.tsv
    measure.py evidence    BINARY DIR SOURCES   citations, noise, planted slips; SOURCES/<contest>/
    measure.py inventions  BINARY DIR SOURCES   the same findings, with invented names, code and lines
    measure.py lines       BINARY DIR SOURCES   line numbers in the reports of DIR/index.tsv; SOURCES/<commit>/
    measure.py mistakes    BINARY DIR SOURCES   the real mistakes of DIR/mistakes.tsv: warned of, or shown their refuting line
    measure.py score       BINARY DIR           how well the score separates valid from invalid
    measure.py dupes       BINARY DIR           duplicates found among the valid submissions

Prints its figures last, and exits 1 when one misses its target. Standard library only.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

sys.dont_write_bytecode = True
from checking import evidence, inventions, lines
from claims import mistakes
from corpus import Figure
from judging import dupes, score
from reading import reports, submissions


def main(argv: list[str]) -> int:
    measures: dict[str, Callable[..., list[Figure]]] = {
        m.__name__: m for m in (submissions, reports, evidence, inventions, lines, mistakes, score, dupes)}
    if len(argv) < 3 or argv[0] not in measures or len(argv) != 3 + (argv[0] in ("evidence", "inventions", "lines", "mistakes")):
        sys.exit(__doc__)
    figures = measures[argv[0]](argv[1], *(Path(p).resolve() for p in argv[2:]))
    print("; ".join(f"{name} {value:.3f} ({sign}{target})" for name, value, sign, target in figures))
    return int(not all(v >= t if sign == ">=" else v <= t for _, v, sign, t in figures))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
