"""Lists a crate's public API from rustdoc's JSON, following re-exports into other crates.

Each line is one thing that a caller may rely on, so a line that disappears is a break.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from signature import Printer

# Auto traits that stable Rust cannot name.
UNSTABLE = {"Freeze", "UnsafeUnpin", "StructuralPartialEq", "TrivialClone"}
# A crate's JSON, and one of its items.
Item = tuple[Any, Any]


def has(item: Any, attribute: str) -> bool:
    return attribute in json.dumps(item["attrs"])


def is_hidden(item: Any) -> bool:
    return has(item, "doc(hidden)")


def members(crate: Any, ids: list[int | None]) -> list[Any]:
    return [crate["index"][str(id)] for id in ids if str(id) in crate["index"]]


def key(crate: Any, id: int | None) -> tuple[str, ...]:
    """What names an item in the JSON of every crate."""
    summary = crate["paths"].get(str(id))
    return (summary["kind"], *summary["path"]) if summary else ()


class Api:
    def __init__(self, files: list[Path]) -> None:
        """The first file is the crate that users depend on."""
        self.crates: list[Any] = [json.loads(file.read_text()) for file in files]
        self.items = {key(crate, item["id"]): (crate, item) for crate in self.crates for item in crate["index"].values()}
        self.items.pop((), None)
        self.own = {file.stem for file in files}
        self.paths: dict[tuple[str, ...], list[str]] = {}
        root = self.crates[0]
        self.lines = set(self.module((root, root["index"][str(root["root"])]), files[0].stem))
        for crate in self.crates:
            for item in crate["index"].values():
                if "impl" in item["inner"] and not is_hidden(item):
                    self.lines.update(self.implementation(crate, item["inner"]["impl"]))

    def module(self, module: Item, path: str) -> Iterator[str]:
        crate, item = module
        for member in members(crate, item["inner"]["module"]["items"]):
            use = member["inner"].get("use")
            if is_hidden(member):
                continue
            if not use:
                yield from self.item((crate, member), f"{path}::{member['name']}")
                continue
            local = members(crate, [use["id"]])
            target = (crate, local[0]) if local else self.items.get(key(crate, use["id"]))
            if not target:
                yield f"{path}::{use['name']}: re-exported"
            elif use["is_glob"]:
                yield from self.module(target, path)
            else:
                yield from self.item(target, f"{path}::{use['name']}")

    def item(self, found: Item, path: str) -> Iterator[str]:
        crate, item = found
        [(kind, inner)] = item["inner"].items()
        self.paths.setdefault(key(crate, item["id"]), []).append(path)
        printer = Printer(crate)
        yield f"{path}: {printer.item(kind, inner)}"
        if kind == "module":
            yield from self.module(found, path)
        elif kind == "trait":
            parts = members(crate, inner["items"])
            required = [part["name"] for part in parts if is_required(part)]
            yield f"{path}: is implemented with {sorted(required)}"
            yield from self.parts(crate, parts, path, printer)
        elif kind in ("struct", "enum"):
            yield from self.fields(found, path, printer)

    def fields(self, found: Item, path: str, printer: Printer) -> Iterator[str]:
        """The fields of a struct or a variant, or an enum's variants, and whether a caller may list them all."""
        crate, item = found
        [(kind, inner)] = item["inner"].items()
        shape = inner if kind == "enum" else inner["kind"] if isinstance(inner["kind"], dict) else {}
        shape = shape.get("plain", shape.get("struct", shape))
        ids = shape.get("variants") or shape.get("fields") or shape.get("tuple") or []
        parts = members(crate, ids)
        yield from self.parts(crate, parts, path, printer)
        closed = has(item, "non_exhaustive") or shape.get("has_stripped_fields") or None in ids
        if not closed and not any(map(is_hidden, parts)):
            yield f"{path}: has only {sorted(part['name'] for part in parts)}"

    def parts(self, crate: Any, parts: list[Any], path: str, outer: Printer) -> Iterator[str]:
        for part in parts:
            [(kind, inner)] = part["inner"].items()
            if not is_hidden(part):
                yield f"{path}::{part['name']}: {outer.nested().item(kind, inner)}"
                if kind == "variant":
                    yield from self.fields((crate, part), f"{path}::{part['name']}", outer)

    def implementation(self, crate: Any, block: Any) -> Iterator[str]:
        printer = Printer(crate)
        header = printer.header(block)
        private = any(name[1] in self.own and name not in self.paths for name in (key(crate, id) for id in printer.named) if name)
        if private or block["blanket_impl"] or block["is_negative"] or (block["trait"] and block["trait"]["path"] in UNSTABLE):
            return
        parts = members(crate, block["items"])
        if block["trait"]:
            yield header
            parts = [part for part in parts if "assoc_type" in part["inner"]]
        yield from self.parts(crate, parts, header, printer)


def is_required(part: Any) -> bool:
    [inner] = part["inner"].values()
    return not inner["has_body"] if "has_body" in inner else inner.get("value", inner.get("type")) is None
