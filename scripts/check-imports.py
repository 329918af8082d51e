#!/usr/bin/env python3
"""Checks that the judge's imports point down the table in docs/architecture.md, and form no ring.

An import leads to the file that defines the name. `mod` and `pub use` only publish names, so they
do not count, and neither does the code of unit tests.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ROOT / "judge" / "src"

Name = tuple[str, ...]


def expand(tree: str) -> Iterator[Name]:
    """Each path of a `use` tree such as `a::{b, c::{self, d}}`."""
    if innermost := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        prefix, items = innermost.groups()
        spelt_out = ",".join(prefix + item.strip() for item in items.split(",") if item.strip())
        yield from expand(tree[: innermost.start()] + spelt_out + tree[innermost.end() :])
    else:
        for path in tree.split(","):
            yield tuple(word for word in path.split(" as ")[0].strip().split("::") if word != "self")


class Module:
    def __init__(self, file: Path) -> None:
        self.name = tuple(part for part in file.relative_to(SOURCE).with_suffix("").parts if part != "mod")
        code = re.split(r"#\[cfg\(test\)\]\n(?:pub )?mod \w+ \{", file.read_text())[0]
        code = re.sub(r'//.*|"(?:[^"\\\n]|\\.)*"', "", code)
        statement = re.compile(r"^ *(pub\S* )?use ([^;]+);", re.MULTILINE)
        uses = [(bool(public), path) for public, tree in statement.findall(code) for path in expand(tree)]
        rest = statement.sub("", code)
        self.known = {path[-1]: path for _, path in uses}
        self.paths = [path for public, path in uses if not public or re.search(rf"\b{path[-1]}\b", rest)]
        self.paths += [tuple(path.split("::")) for path in re.findall(r"\b[a-z_]+(?:::\w+)+", rest)]


def is_test(file: Path) -> bool:
    return bool(re.search(r"(^|_)tests?$", file.stem)) and "#[test]" in file.read_text()


FILES = [file for file in SOURCE.rglob("*.rs") if not is_test(file)]
MODULES = {module.name: module for module in map(Module, FILES)}


def home(module: Module, path: Name) -> Name | None:
    """The module that defines what `path` names, unless another crate does."""
    place = module.name
    for index, word in enumerate(path):
        if word in ("crate", "super"):
            place = place[:-1] if word == "super" else ()
        elif (*place, word) in MODULES:
            place = (*place, word)
        elif place in MODULES and (origin := MODULES[place].known.get(word)) and origin[0] != word:
            return home(MODULES[place], origin + path[index + 1 :])
        else:
            return place if index else None
    return place


def faults() -> Iterator[str]:
    table = (ROOT / "docs" / "architecture.md").read_text().split("| Module | Job |")[1].split("\n\n")[0]
    rows = [re.findall(r"`(\w+)`", row.split("|")[1]) for row in table.splitlines()[2:]]
    level = {name: number for number, row in enumerate([["main"], *rows]) for name in row}
    for name in sorted(set(level) ^ {name[0] for name in MODULES}):
        yield f"`{name}` is not both in the table and in the source"
    imports = {}
    for name, module in MODULES.items():
        found = (home(module, path) for path in module.paths)
        imports[name] = {other for other in found if other and other != name}
        for other in sorted(imports[name]):
            points_up = level.get(other[0], len(level)) <= level.get(name[0], -1)
            names_cluedo = other[0] == "cluedo" and name[0] != "cli"
            if other[0] != name[0] and (points_up or names_cluedo):
                yield f"{'::'.join(name)} may not import {'::'.join(other)}"
    while True:
        try:
            TopologicalSorter(imports).prepare()
            return
        except CycleError as error:
            ring = error.args[1][::-1]
            yield "a ring: " + " -> ".join("::".join(name) for name in ring)
            imports[ring[0]].remove(ring[1])


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
