"""Lists the programs' commands, flags and JSON fields, by running them.

`python3 commands.py OPGEN OPT DEFINITIONS` prints the list for any two programs. commands.txt is the release's.
"""

import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from build import ROOT, run

FAULTY_MODULE = """llvm.func @k() attributes {nvvm.kernel} {
  %id = nvvm.read.ptx.sreg.smid : i32
  %wide = nvvm.read.ptx.sreg.tid.x : i64
  llvm.return
}"""
TOOLS = {
    "MLIR_SYS_220_PREFIX": str(ROOT / ".toolchain/llvm"),
    "NVVM_PTXAS": str(ROOT / ".toolchain/ptxas"),
}


def flags(program: Path, name: str, *command: str) -> Iterator[str]:
    """Each flag with whether it takes a value, and each value that it offers."""
    title = " ".join([name, *command])
    yield title
    text = run(program, *command, "-h")
    for short, long, value, rest in re.findall(r"^ +(-\w)?,? *(--[\w-]+)( <)?(.*(?:\n {10,}[^ -].*)*)", text, re.M):
        yield from (f"{title} {flag}{' VALUE' if value else ''}" for flag in (short, long) if flag)
        for offered in re.findall(r"possible\s+values: ([^\]]*)", rest):
            yield from (f"{title} {long} {choice.strip()}" for choice in offered.split(","))
    if "Commands:\n" in text:
        for listed in re.findall(r"^  (\w[\w-]*)", text.split("Commands:\n")[1].split("\n\n")[0], re.M):
            if listed != "help":
                yield from flags(program, name, *command, listed)


def fields(value: Any, path: str) -> Iterator[str]:
    """The path to each value, with its type."""
    if isinstance(value, dict):
        for name, member in value.items():
            yield from fields(member, f"{path}.{name}")
    elif isinstance(value, list):
        yield f"{path}[]"
        for member in value:
            yield from fields(member, f"{path}[]")
    else:
        yield path
        if value is not None:
            yield f"{path}: {type(value).__name__}"


def listing(opgen: Path, opt: Path, definitions: Path) -> set[str]:
    """`definitions` are the release's, so this also shows that they and their lock still open."""
    lines = {*flags(opgen, "nvvm-opgen"), *flags(opt, "nvvm-opt")}
    with tempfile.TemporaryDirectory() as scratch:
        module, edited = Path(scratch, "faulty.mlir"), Path(scratch, "edited")
        module.write_text(FAULTY_MODULE)
        # With an op renamed and another's effects changed, the reports have entries to show.
        shutil.copytree(definitions, edited)
        control = edited / "control.ops"
        text = control.read_text().replace("op breakpoint {", "op halt {")
        control.write_text(text.replace("effects volatile;", "effects volatile, convergent;", 1))
        include = ROOT / ".toolchain/llvm/include"
        runs: list[tuple[str, list[str | Path]]] = [
            ("nvvm-opgen list", [opgen, "list", definitions]),
            ("nvvm-opgen diff", [opgen, "diff", definitions, edited]),
            ("nvvm-opgen coverage", [opgen, "coverage", "--no-intrinsics", "--defs", edited]),
            ("nvvm-opgen sync", [opgen, "sync", "--defs", edited, "--include", include]),
            ("nvvm-opt", [opt, "--lint", module]),
        ]
        for title, command in runs:
            lines.update(fields(json.loads(run(*command, "--json", allowed=(0, 1), env=TOOLS)), f"{title} --json "))
    return lines


if __name__ == "__main__":
    print(*sorted(listing(*map(Path, sys.argv[1:]))), sep="\n")
