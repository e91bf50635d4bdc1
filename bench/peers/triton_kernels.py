"""Triton's side of the benchmark.

`compile KERNEL SM FOLDER` writes a kernel's PTX, its launch, its inputs and the result that NumPy gives.
`interpret KERNEL` runs it in Triton's interpreter, and prints the seconds of CPU that the launch alone took.
"""

import json
import os
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

# Triton reads this when it is imported.
os.environ["TRITON_INTERPRET"] = str(int(sys.argv[1] == "interpret"))

import numpy as np
import triton
import triton.language as tl
from triton.runtime import interpreter


def axpy(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    tl.store(out + at, 2.5 * tl.load(x + at, mask=inside) + tl.load(y + at, mask=inside), mask=inside)


def softmax(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    row = tl.load(x + at)
    powers = tl.exp(row - tl.max(row, 0))
    tl.store(out + at, powers / tl.sum(powers, 0))


def product(x: tl.tensor, y: tl.tensor, out: tl.tensor, n: tl.tensor, BLOCK: tl.constexpr) -> None:
    rows = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    columns = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    sums = tl.zeros((BLOCK, BLOCK), tl.float32)
    for first in range(0, n, 32):
        terms = first + tl.arange(0, 32)
        left = tl.load(x + rows[:, None] * n + terms[None, :])
        sums = tl.dot(left, tl.load(y + terms[:, None] * n + columns[None, :]), sums)
    tl.store(out + rows[:, None] * n + columns[None, :], sums)


@dataclass
class Work:
    kernel: Any
    x: Any
    y: Any
    block: int
    grid: tuple[int, int, int]
    wanted: Any


def work(name: str) -> Work:
    random = np.random.default_rng(0)
    if name == "product":
        x, y = random.standard_normal((2, 512, 512)).astype("float16")
        return Work(triton.jit(product), x, y, 64, (8, 8, 1), x.astype("float32") @ y.astype("float32"))
    x, y = random.standard_normal((2, 1 << 21)).astype("float32")
    if name == "axpy":
        return Work(triton.jit(axpy), x, y, 1024, (2048, 1, 1), 2.5 * x + y)
    powers = np.exp(x.reshape(-1, 1024))
    return Work(triton.jit(softmax), x, y, 1024, (2048, 1, 1), (powers / powers.sum(1, keepdims=True)).ravel())


@dataclass
class Tensor:
    """As much of PyTorch's as the interpreter needs."""

    array: Any

    @property
    def dtype(self) -> Any:
        return getattr(tl, str(self.array.dtype))

    def data_ptr(self) -> int:
        return int(self.array.ctypes.data)


def interpret(job: Work) -> None:
    # The data is on the host already, so there is nothing to copy there and back.
    interpreter.GridExecutor._init_args_hst = lambda self, positional, named: (positional, named)
    interpreter.GridExecutor._restore_args_dev = lambda *_: None
    out = np.zeros(job.x.shape, "float32")
    start = time.process_time()
    job.kernel[job.grid](Tensor(job.x), Tensor(job.y), Tensor(out), len(job.x), BLOCK=job.block)
    print(time.process_time() - start)
    np.testing.assert_allclose(out, job.wanted, 1e-3, 1e-3)


def compile_to(job: Work, sm: int, folder: Path) -> None:
    pointer = "*fp16" if job.x.dtype == "float16" else "*fp32"
    signature = {"x": pointer, "y": pointer, "out": "*fp32", "n": "i32", "BLOCK": "constexpr"}
    aligned = {(index,): [["tt.divisibility", 16]] for index in range(4)}
    source = triton.compiler.ASTSource(job.kernel, signature, {"BLOCK": job.block}, aligned)
    compiled = triton.compile(source, target=triton.backends.compiler.GPUTarget("cuda", sm, 32))
    (folder / "kernel.ptx").write_text(compiled.asm["ptx"])
    for name, array in ("first", job.x), ("second", job.y), ("wanted", job.wanted):
        np.save(folder / name, array)
    buffers = {
        "x": {"from": "first.npy"},
        "y": {"from": "second.npy"},
        "out": {"dtype": "float32", "shape": job.x.shape},
    }
    # Triton adds two pointers to scratch memory, which these kernels do not use.
    scalars = [{"i32": len(job.x)}, {"u64": 0}, {"u64": 0}]
    launch = {
        "version": 1,
        "kernel": compiled.name,
        "grid": job.grid,
        "block": [32 * compiled.metadata.num_warps, 1, 1],
        "shared": compiled.metadata.shared,
        "buffers": buffers,
        "arguments": [*({"buffer": name} for name in buffers), *scalars],
    }
    (folder / "launch.json").write_text(json.dumps(launch))


if sys.argv[1] == "interpret":
    interpret(work(sys.argv[2]))
else:
    compile_to(work(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4]))
