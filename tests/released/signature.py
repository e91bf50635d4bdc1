"""Prints the signatures in rustdoc's JSON, without what a caller cannot see.

Types lose their modules, since they may move. Generic parameters are numbered, since they may be renamed.
"""

import re
from typing import Any


class Printer:
    def __init__(self, crate: Any) -> None:
        self.crate = crate
        self.parameters: dict[str, str] = {}
        # The ids of the types and traits printed so far.
        self.named: list[int] = []

    def nested(self) -> "Printer":
        """A printer for an item inside this one, which sees its parameters."""
        inner = Printer(self.crate)
        inner.parameters = dict(self.parameters)
        return inner

    def generics(self, generics: Any) -> str:
        declared = [entry for entry in generics["params"] if not entry["kind"].get("type", {}).get("is_synthetic")]
        for entry in declared:
            self.parameters[entry["name"]] = ("'" if "lifetime" in entry["kind"] else "") + f"P{len(self.parameters)}"
        parts = [f"{self.parameters[entry['name']]} {self.text(entry['kind'])}".strip() for entry in declared]
        parts += [f"where {self.text(predicate)}" for predicate in generics["where_predicates"]]
        return f"<{', '.join(parts)}>" if parts else ""

    def header(self, block: Any) -> str:
        generics = self.generics(block["generics"])
        if block["trait"]:
            return f"impl{generics} {self.text(block['trait'])} for {self.text(block['for'])}"
        # A lifetime that no method uses may be named or not.
        return re.sub(r"'\w+(, )?", "", f"impl{generics} {self.text(block['for'])}").replace("<>", "")

    def item(self, kind: str, inner: Any) -> str:
        generics = self.generics(inner["generics"]) if isinstance(inner, dict) and "generics" in inner else ""
        match kind:
            case "function":
                words = [word for word in ("const", "async", "unsafe") if inner["header"][f"is_{word}"]]
                inputs = [("self: " if name == "self" else "") + self.text(ty) for name, ty in inner["sig"]["inputs"]]
                return " ".join([*words, f"fn{generics}({', '.join(inputs)}) -> {self.text(inner['sig']['output']) or '()'}"])
            case "struct_field":
                return self.text(inner)
            case "trait" | "assoc_type" | "assoc_const" | "constant" | "static" | "type_alias":
                return f"{kind}{generics} {self.text([inner.get('bounds'), inner.get('type')])}".strip()
            case _:
                return kind + generics

    def text(self, node: Any) -> str:
        match node:
            case None | False:
                return ""
            case list():
                return ", ".join(filter(None, map(self.text, node)))
            case {"path": str(path), "id": int(id)}:
                self.named.append(id)
                name: str = self.crate["paths"].get(str(id), {"path": path.split("::")})["path"][-1]
                # The release gave a choice of kinds no name that a caller could write. `diff` judges what it accepts.
                if re.search(r"[a-z0-9]Or[A-Z]|^OneOf[0-9]+Types", name):
                    return "a choice of kinds"
                return name + (f"<{arguments}>" if (arguments := self.text(node["args"])) else "")
            case {"borrowed_ref": inner}:
                return "&" + " ".join(filter(None, [self.text(inner["lifetime"]), "mut" * inner["is_mutable"], self.text(inner["type"])]))
            case dict():
                return " ".join(filter(None, (self.entry(name, value) for name, value in node.items())))
            case _:
                return self.parameters.get(node, str(node))

    def entry(self, name: str, value: Any) -> str:
        shown = "" if (name, value) == ("modifier", "none") else self.text(value)
        plain = {"resolved_path", "generic", "primitive", "angle_bracketed", "args", "type", "lifetime", "trait_bound", "trait"}
        return shown if name in plain or not (shown or name == "tuple") else f"{name}({shown})"
