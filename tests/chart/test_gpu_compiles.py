"""The Triton kernels build to machine code, which needs no GPU."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

TYPES = {
    "*fp32": ["totals", "spans", "d_totals"],
    "*fp64": ["inside", "marginals", "expected", "value", "d_spans", "best"],
    "*i64": ["lengths", "words", "nodes"],
    "*i32": ["splits"],
    "i32": ["size", "low", "high", "count"],
}
KERNELS = [
    "inside_pass",
    "outside_pass",
    "expectation_pass",
    "gradient_pass",
    "viterbi",
    "backtrack",
]


def compile_all(capability):
    import triton
    from triton.backends.compiler import GPUTarget
    from triton.compiler import ASTSource

    from spacy_parserker.chart import gpu, gpu_kernels

    types = {name: kind for kind, names in TYPES.items() for name in names}
    for name in KERNELS:
        kernel = getattr(gpu_kernels, name)
        signature = {arg: types.get(arg, "constexpr") for arg in kernel.arg_names}
        sizes = {key: size for key, size in gpu.tiles(16).items() if key in signature}
        source, target = ASTSource(kernel, signature, sizes), GPUTarget("cuda", capability, 32)
        built = triton.compile(source, target=target, options={"num_warps": gpu.WARPS})
        print(name, built.asm["cubin"][1:4].decode())


@pytest.mark.parametrize("capability", [80, 90])
def test_kernels_compile(capability):
    pytest.importorskip("triton")
    # In a process of its own, as the interpreter cannot be turned off again.
    code = f"from {__name__} import compile_all; compile_all({capability})"
    result = subprocess.run(
        [sys.executable, "-c", code],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "TRITON_INTERPRET": "0"},
        capture_output=True,
        text=True,
    )
    assert result.stdout.splitlines() == [f"{name} ELF" for name in KERNELS], result.stderr
