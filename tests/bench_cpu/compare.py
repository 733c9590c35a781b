#!/usr/bin/env python3
"""Times the CPU device beside OpenCL runtimes on the kernels in kernels/, and prints Markdown tables."""

import argparse
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

RUNS = 3
# Mandelbrot's edge is chaotic, so a few of its pixels depend on which multiplications a compiler fuses.
MOST_DIFFERING = 0.005
SHAPES = [
    *(f"saxpy block={size}" for size in (1, 32, 100, 1024)),
    *(f"nbody block={size} n=4096" for size in (1, 32, 100, 1024)),
    *(f"scan BLOCK={size} blocks={(1 << 22) // size}" for size in (32, 100, 1024)),
    *(f"reduction BLOCK={size}" for size in (32, 1024)),
    *(f"stencil2d bx={x} by={y}" for x, y in ((8, 4), (10, 10), (32, 32))),
    *(f"matmul_naive bx={x} by={y}" for x, y in ((8, 4), (10, 10), (32, 32))),
    *(f"matmul_tiled TILE={size}" for size in (8, 32)),
]


@dataclass
class Times:
    """The best milliseconds of several fresh processes."""

    kernel: float
    from_source: float


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def time_warpglass(programs: Path, lab: Path, settings: list[str], result: Path) -> Times:
    output = re.findall(r">>>\((\w+)", lab.read_text())[0]
    command = [str(programs / "warpglass-cli"), "run", str(lab), "--device", "cpu", "--no-checks", "--json"]
    command += [f"--dump={output}={result}", *(f"--set={setting}" for setting in settings)]
    runs = [json.loads(output_of(command))["timings_ms"] for _ in range(RUNS)]
    return Times(min(run["kernel"] for run in runs), min(run["compile"] + run["kernel"] for run in runs))


def time_peer(programs: Path, prefix: Path, lab: Path, settings: list[str], result: Path) -> Times:
    environment = os.environ | {
        "OCL_ICD_VENDORS": str(prefix / "etc/OpenCL/vendors"),
        "LD_LIBRARY_PATH": str(prefix / "lib"),
        "POCL_KERNEL_CACHE": "0",
    }
    command = [str(programs / "bench_opencl"), str(lab), str(result), *settings]
    runs = [json.loads(output_of(command, environment)) for _ in range(RUNS)]
    if runs[0]["differing"] > MOST_DIFFERING:
        raise SystemExit(f"{lab.name}: {runs[0]['differing']:.1%} of the result differs on {prefix}")
    return Times(min(run["kernel"] for run in runs), min(run["compile"] + run["first"] for run in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="such as 'saxpy block=32'; every kernel by default")
    parser.add_argument("--shapes", action="store_true", help="some of the kernels in many block shapes")
    parser.add_argument("--kernels", type=Path, default=Path(__file__).parent / "kernels", help="or untuned/")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--peer", action="append", default=[], type=Path, help="an OpenCL runtime's prefix")
    arguments = parser.parse_args()
    every = sorted(lab.stem for lab in arguments.kernels.glob("*.cu"))
    cases = arguments.cases or (SHAPES if arguments.shapes else every)

    columns = [f"× {peer.name}, {what}" for peer in arguments.peer for what in ("kernel", "from source")]
    print("| Kernel | Kernel, ms | From source, ms |", *(f"{column} |" for column in columns))
    print("|---" * (3 + len(columns)) + "|")
    table = []
    with tempfile.TemporaryDirectory() as folder:
        result = Path(folder, "result.npy")
        for case in cases:
            name, *settings = case.split()
            lab = arguments.kernels / f"{name}.cu"
            own = time_warpglass(arguments.programs, lab, settings, result)
            row = [own.kernel, own.from_source]
            for peer in arguments.peer:
                other = time_peer(arguments.programs, peer, lab, settings, result)
                row += [other.kernel / own.kernel, other.from_source / own.from_source]
            table.append(row)
            print(f"| {case} |", *(f"{figure:.2f} |" for figure in row), flush=True)
    print("| Geometric mean |", *(f"{geometric_mean(column):.2f} |" for column in zip(*table, strict=True)))


if __name__ == "__main__":
    main()
