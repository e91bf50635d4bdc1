import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import lit.formats

config: Any

installed: Path = Path(__file__).resolve().parents[2] / ".toolchain"


def locate(variable: str, name: str) -> str:
    named = os.environ.get(variable, "")
    return named or (str(installed / name) if (installed / name).exists() else "")


def llvm_prefix() -> str:
    program = shutil.which("llvm-config-22")
    return subprocess.check_output([program, "--prefix"], text=True).strip() if program else ""


llvm: str = locate("MLIR_SYS_220_PREFIX", "llvm") or llvm_prefix()
ptxas: str = locate("NVVM_PTXAS", "ptxas")
folders: list[str] = [llvm and os.path.join(llvm, "bin"), os.path.dirname(ptxas), os.environ["PATH"]]

config.name = "nvvm-ops"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.environment["PATH"] = os.pathsep.join(folder for folder in folders if folder)
config.substitutions.append(("%old_ptxas", '"' + (locate("NVVM_PTXAS_OLD", "ptxas-old") or "ptxas") + '"'))
config.substitutions.append(("%libdevice", locate("NVVM_LIBDEVICE", "nvvm/libdevice/libdevice.10.bc")))
# lit leaves these paths unquoted, and a folder's name may hold a space.
config.substitutions += [("%s", '"%s"'), ("%t", '"%t"')]
config.test_exec_root = os.path.join(tempfile.gettempdir(), f"nvvm-lit-{os.getuid()}")
