"""Compiles single crates against the libraries that cargo has built for the workspace.

A second workspace would unify features differently, and so compile MLIR's bindings again.
"""

import json
import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]


def run(*command: str | Path, allowed: tuple[int, ...] = (0,), env: dict[str, str] | None = None) -> str:
    """Gives a command's output, or stops with its messages if it fails."""
    done = subprocess.run(command, cwd=ROOT, env={**os.environ, **(env or {})}, capture_output=True, text=True)
    if done.returncode not in allowed:
        sys.exit(f"{done.stderr}\n{' '.join(map(str, command))}\nfailed with status {done.returncode}")
    return done.stdout


@dataclass
class Crate:
    name: str
    source: Path
    features: list[str]
    dependencies: list[str]
    # Libraries that stand in for the workspace's own.
    replaced: dict[str, Path] = field(default_factory=dict)


class Workspace:
    """The checkout, built with every feature."""

    def __init__(self) -> None:
        self.metadata: Any = json.loads(run("cargo", "metadata", "--format-version=1", "--no-deps"))
        self.target = Path(self.metadata["target_directory"])
        self.libraries: dict[str, Path] = {}
        self.programs: dict[str, Path] = {}
        self.search = [f"-Ldependency={self.target}/debug/deps"]
        # The tests are named so that features unify as they do under `cargo test`.
        wanted = ["--workspace", "--all-features", "--bin=nvvm-opgen", "--bin=nvvm-opt", "--test=suite"]
        output = run("cargo", "build", "--locked", *wanted, "--message-format=json-render-diagnostics")
        messages = [json.loads(line) for line in output.splitlines()]
        # A library may be built twice, with fewer features for the macros. The fuller one comes last.
        for message in sorted(messages, key=lambda message: len(message.get("features", []))):
            self.search += [f"-L{path}" for path in message.get("linked_paths", [])]
            if message.get("executable"):
                self.programs[message["target"]["name"]] = Path(message["executable"])
            elif message["reason"] == "compiler-artifact":
                self.libraries[message["target"]["name"]] = Path(message["filenames"][0])

    def crate(self, name: str) -> Crate:
        package = next(package for package in self.metadata["packages"] if package["name"] == name)
        needed = [entry["name"].replace("-", "_") for entry in package["dependencies"] if entry["kind"] is None]
        source = Path(package["manifest_path"]).parent / "src/lib.rs"
        return Crate(name.replace("-", "_"), source, list(package["features"]), needed)

    def invoke(self, tool: str, crate: Crate, *more: str, env: dict[str, str] | None = None) -> None:
        libraries = self.libraries | crate.replaced
        arguments = [f"--crate-name={crate.name}", "--edition=2024", "--cap-lints=allow", *self.search]
        arguments += [f'--cfg=feature="{feature}"' for feature in crate.features]
        arguments += [f"--extern={name}={libraries[name]}" for name in crate.dependencies]
        arguments += [f"-Ldependency={path.parent}" for path in crate.replaced.values()]
        package = {"CARGO_MANIFEST_DIR": str(crate.source.parents[1]), "CARGO_PKG_VERSION": "0.1.0"}
        run(tool, crate.source, *arguments, *more, env=package | (env or {}))

    def check(self, crate: Crate, out: Path) -> Path:
        """Type-checks a library, and gives the file that other crates can be checked against."""
        self.invoke("rustc", crate, "--crate-type=lib", "--emit=metadata", f"--out-dir={out}")
        return out / f"lib{crate.name}.rmeta"

    def document(self, crate: Crate, out: Path) -> Path:
        """Gives rustdoc's JSON for a library."""
        options = ["-Zunstable-options", "--output-format=json", "--document-hidden-items", f"--out-dir={out}"]
        self.invoke("rustdoc", crate, *options, env={"RUSTC_BOOTSTRAP": "1"})
        return out / f"{crate.name}.json"
