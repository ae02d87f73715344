"""The modifiers, writes and internal calls of each function, by solc's AST and by `findings lookup`."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]
# The names of its modifiers in order, its writes by line, and where its callees are declared.
Facts = tuple[list[str], set[tuple[int, str]], set[str]]
KINDS = ("modifiers", "writes", "internal calls")


def agreement(folder: Path, sources: dict[str, Node]) -> float:
    """The share of the functions with a body for which all three agree."""
    compiled = Compiled(folder, sources)
    functions = [node for node in compiled.functions.values() if node.get("body")]
    places = [compiled.place(node) for node in functions]
    command = ["findings", "lookup", "--root", ".", "--format", "json", *places]
    rows = json.loads(subprocess.check_output(command, cwd=folder, stderr=subprocess.DEVNULL))
    agreed = 0
    for node, place, row in zip(functions, places, rows, strict=True):
        pairs = zip(KINDS, compiled.facts(node), looked_up(row["facts"]), strict=True)
        differences = [pair for pair in pairs if pair[1] != pair[2]]
        agreed += not differences
        for kind, expected, found in differences:
            print(f"{place}: {kind}: solc has {sorted(expected)}, and we {sorted(found)}")
    print(f"{folder}: {agreed} of {len(functions)} functions agree")
    return agreed / len(functions)


def looked_up(facts: Node) -> Facts:
    def own(kind: str) -> list[Node]:
        return [row for row in facts[kind] if "through" not in row]

    return (
        [written.split("(")[0] for written in facts["modifiers"]],
        {(row["line"], row["name"].split(".")[0]) for row in own("writes")},
        {row.get("declared_at", row["name"]) for row in own("calls") if not row.get("external")},
    )


class Compiled:
    def __init__(self, folder: Path, sources: dict[str, Node]) -> None:
        self.files = {it["id"]: (name, (folder / name).read_bytes()) for name, it in sources.items()}
        nodes = [node for source in sources.values() for node in descendants(source["ast"])]
        self.functions = {it["id"]: it for it in nodes if it["nodeType"] == "FunctionDefinition"}
        self.state = {it["id"] for it in nodes if it.get("stateVariable")}
        libraries = [it for it in nodes if it.get("contractKind") == "library"]
        self.of_libraries = {member["id"] for it in libraries for member in it["nodes"]}

    def line(self, node: Node) -> int:
        start, _, file = map(int, node["src"].split(":"))
        return self.files[file][1].count(b"\n", 0, start) + 1

    def place(self, node: Node) -> str:
        return f"{self.files[int(node['src'].split(':')[2])][0]}:{self.line(node)}"

    def facts(self, function: Node) -> Facts:
        nodes = list(descendants([function["modifiers"], function["body"]]))
        return (
            [it["modifierName"]["name"] for it in function["modifiers"]],
            {write for node in nodes for write in self.writes(node)},
            {callee for node in nodes if (callee := self.callee(node))},
        )

    def callee(self, node: Node) -> str | None:
        """Where the function is declared; of a call through a variable, its name."""
        if node["nodeType"] != "FunctionCall":
            return None
        called = node["expression"]
        referenced = called.get("referencedDeclaration")
        is_internal = called["typeDescriptions"].get("typeIdentifier", "").startswith("t_function_internal")
        if referenced in self.functions and (is_internal or referenced in self.of_libraries):
            return self.place(self.functions[referenced])
        return called.get("name") if is_internal else None

    def writes(self, node: Node) -> Iterator[tuple[int, str]]:
        targets = []
        match node:
            case {"nodeType": "YulFunctionCall", "functionName": {"name": "sstore" | "tstore" as name}}:
                yield (self.line(node), name)
            case {"nodeType": "Assignment", "leftHandSide": target}:
                targets = [it for it in target.get("components", [target]) if it]
            case {"nodeType": "UnaryOperation", "operator": "++" | "--" | "delete"}:
                targets = [node["subExpression"]]
            case {"nodeType": "FunctionCall", "expression": {"memberName": "push" | "pop"} as method}:
                targets = [] if method.get("referencedDeclaration") else [method]
        for target in filter(self.is_in_storage, targets):
            while "name" not in target:
                target = target.get("expression") or target["baseExpression"]
            yield (self.line(target), target["name"])

    def is_in_storage(self, target: Node) -> bool:
        if target["nodeType"] == "Identifier":
            return target["referencedDeclaration"] in self.state
        holder = target.get("expression") or target["baseExpression"]
        type_ = holder["typeDescriptions"]["typeString"]
        return type_.startswith("mapping(") or type_.endswith(("storage ref", "storage pointer"))


def descendants(tree: object) -> Iterator[Node]:
    pending = [tree]
    while pending:
        match pending.pop():
            case dict() as node:
                if "nodeType" in node:
                    yield node
                pending.extend(node.values())
            case list() as nodes:
                pending.extend(nodes)
