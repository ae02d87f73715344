"""Compares `findings map` and `findings lookup` with solc's AST: compare.py SOLCJS FOLDER."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from functions import Node, agreement

Fact = tuple[str, ...]

LEAST_AGREEMENT = 0.99


def main(solcjs: str, folder: Path) -> int:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.sol"))
    sources = compiled(solcjs, folder, names)
    expected, found = set(declared(sources)), set(mapped(folder, names))
    for kind in ("contract", "base", "entry point"):
        count = sum(fact[0] == kind for fact in expected)
        print(f"{folder}: {count} of the kind {kind!r}")
    for fact in sorted(expected ^ found):
        print("only in", "solc:" if fact in expected else "the map:", *fact)
    agreed = agreement(folder, sources)
    return 0 if expected and expected == found and agreed >= LEAST_AGREEMENT else 1


def mapped(folder: Path, names: list[str]) -> Iterator[Fact]:
    command = ["findings", "map", "--root", ".", "--format", "json", *names]
    result = json.loads(subprocess.check_output(command, cwd=folder))
    full = {row["id"]: f"{row['file']}:{row['name']}" for row in result["contracts"]}
    for row in result["contracts"]:
        yield ("contract", full[row["id"]], row["kind"], *row["inherits"])
        for entry in row["entry_points"]:
            yield ("entry point", full[row["id"]], entry["contract"], entry["function"])
    for edge in result["edges"]:
        if edge["kind"] == "inherits":
            yield ("base", full[edge["from"]], full[edge["to"]])


def compiled(solcjs: str, folder: Path, names: list[str]) -> dict[str, Node]:
    request = {
        "language": "Solidity",
        "sources": {name: {"content": (folder / name).read_bytes().decode()} for name in names},
        "settings": {"outputSelection": {"*": {"": ["ast"]}}},
    }
    # solcjs cuts a long answer short when it writes to a pipe.
    with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as answer:
        json.dump(request, given)
        given.seek(0)
        subprocess.run([solcjs, "--standard-json"], stdin=given, stdout=answer, check=True)
        answer.seek(0)
        sources: dict[str, Node] = json.loads(answer.readlines()[-1])["sources"]
    return sources


def declared(sources: dict[str, Node]) -> Iterator[Fact]:
    contracts: dict[int, Node] = {
        node["id"]: {**node, "full": f"{name}:{node['name']}"}
        for name, source in sources.items()
        for node in source["ast"]["nodes"]
        if node["nodeType"] == "ContractDefinition"
    }
    for node in contracts.values():
        bases = [contracts[b["baseName"]["referencedDeclaration"]] for b in node["baseContracts"]]
        kind = "abstract contract" if node["abstract"] else node["contractKind"]
        yield ("contract", node["full"], kind, *(base["name"] for base in bases))
        yield from (("base", node["full"], base["full"]) for base in bases)
        if node["contractKind"] == "contract":
            yield from entry_points([contracts[at] for at in node["linearizedBaseContracts"]])


def entry_points(lineage: list[Node]) -> Iterator[Fact]:
    seen: set[str] = set()
    for owner in lineage:
        for member in owner["nodes"]:
            if member["nodeType"] != "FunctionDefinition" or not member["implemented"]:
                continue
            selector = member.get("functionSelector", member["kind"])
            if selector not in {"function", "constructor", *seen}:
                seen.add(selector)
                if member["stateMutability"] not in ("view", "pure"):
                    name = member["name"] or member["kind"]
                    yield ("entry point", lineage[0]["full"], owner["name"], name)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], Path(sys.argv[2])))
