#!/usr/bin/env python3
"""Times `run --check-all` beside Oclgrind on the CPU benchmark's kernels, and prints a Markdown table.

Oclgrind would take hours at our sizes, so it gets a smaller one, and the times are compared per unit of work.
Ours is the whole process; Oclgrind's is the kernel alone. Memory is read from /proc, so this needs Linux.
"""

import argparse
import json
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

KERNELS = Path(__file__).parent.parent / "bench_cpu/kernels"
RUNS = 3
MEGABYTE = 1e6


@dataclass
class Case:
    """The work grows with `size` to the power of `power`. The buffers take `bytes_each` for each of size ** axes."""

    size: int
    peer_size: int
    power: int
    bytes_each: float
    axes: int = 1
    constant: str = "n"


CASES = {
    "blur": Case(2048, 64, 2, 2, 2),
    "fourier": Case(4096, 256, 2, 8),
    "histogram": Case(1 << 23, 1 << 17, 1, 1),
    "mandelbrot": Case(1536, 48, 2, 4, 2),
    "matmul_naive": Case(720, 48, 3, 12, 2),
    "matmul_tiled": Case(768, 48, 3, 12, 2),
    "montecarlo": Case(1 << 17, 256, 1, 4),
    "nbody": Case(8192, 256, 2, 32),
    "options": Case(1 << 22, 1 << 14, 1, 12),
    "reduction": Case(1 << 23, 1 << 14, 1, 4),
    "saxpy": Case(1 << 24, 1 << 16, 1, 12),
    "scan": Case(16384, 32, 1, 2048, constant="blocks"),
    "sparse": Case(1 << 18, 1 << 12, 1, 136),
    "stencil2d": Case(3000, 192, 2, 8, 2),
    "stencil3d": Case(192, 32, 3, 8, 3),
    "transpose": Case(3008, 256, 2, 8, 2),
}
# The kernels whose buffers are large, with sizes that make them about ten times larger still.
TENFOLD = {"blur": 6496, "reduction": 10 << 23, "saxpy": 10 << 24, "scan": 163840, "stencil2d": 9488, "transpose": 9536}


def run_command(programs: Path, name: str, size: int) -> list[str]:
    setting = f"--set={CASES[name].constant}={size}"
    return [str(programs / "warpglass-cli"), "run", str(KERNELS / f"{name}.cu"), "--device=cpu", "--json", setting]


def own_seconds(programs: Path, name: str) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        [*run_command(programs, name, CASES[name].size), "--check-all"], capture_output=True, check=True
    )
    seconds = time.perf_counter() - start
    report = json.loads(done.stdout)
    if report["checked_fraction"] != 1 or report["findings"]:
        raise SystemExit(f"{name} was not checked clean")
    return seconds


def peer_seconds(programs: Path, name: str) -> float:
    case, lab = CASES[name], KERNELS / f"{name}.cu"
    with tempfile.TemporaryDirectory() as folder:
        result = f"{folder}/result.npy"
        output = re.findall(r">>>\((\w+)", lab.read_text())[0]
        dump = [*run_command(programs, name, case.peer_size), "--no-checks", f"--dump={output}={result}"]
        subprocess.run(dump, capture_output=True, check=True)
        command = ["oclgrind", "--data-races", "--uninitialized", str(programs / "bench_opencl"), str(lab), result]
        done = subprocess.run([*command, f"{case.constant}={case.peer_size}"], capture_output=True, check=True)
    return float(json.loads(done.stdout)["kernel"]) / 1000


def proportional_bytes(process: str) -> int:
    """Of a process and all that it started. Pages that they share count once."""
    try:
        own = sum(map(int, re.findall(r"^Pss: +(\d+)", Path(f"/proc/{process}/smaps_rollup").read_text(), re.M)))
        children = " ".join(file.read_text() for file in Path(f"/proc/{process}/task").glob("*/children")).split()
    except OSError:
        return 0
    return own * 1024 + sum(map(proportional_bytes, children))


def peak_bytes(programs: Path, name: str, size: int) -> int:
    peak = 0
    with subprocess.Popen([*run_command(programs, name, size), "--check-all"], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, proportional_bytes(str(process.pid)))
            time.sleep(0.02)
    if process.returncode != 0:
        raise SystemExit(f"{name} failed at size {size}")
    return peak


def print_speed(programs: Path, names: list[str]) -> None:
    print("| Kernel | Size | Whole run, s | Oclgrind's size | Its kernel, s | Times as fast |\n" + "|---" * 6 + "|")
    ratios = []
    for name in names:
        case = CASES[name]
        own, peer = min(own_seconds(programs, name) for _ in range(RUNS)), peer_seconds(programs, name)
        ratios.append(peer / own * (case.size / case.peer_size) ** case.power)
        print(f"| {name} | {case.size} | {own:.2f} | {case.peer_size} | {peer:.2f} | {ratios[-1]:.0f} |", flush=True)
    print(f"| Geometric mean | | | | | {geometric_mean(ratios):.0f} |")


def print_memory(programs: Path, names: list[str]) -> None:
    print("| Kernel | Buffers, MB | Peak, MB | 5 × buffers + 300 MB |\n" + "|---" * 4 + "|")
    for name in filter(TENFOLD.__contains__, names):
        case = CASES[name]
        for size in (case.size, TENFOLD[name]):
            buffers, peak = case.bytes_each * size**case.axes / MEGABYTE, peak_bytes(programs, name, size) / MEGABYTE
            print(f"| {name} | {buffers:.0f} | {peak:.0f} | {5 * buffers + 300:.0f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kernels", nargs="*", default=list(CASES))
    parser.add_argument("--memory", action="store_true", help="peak memory, at the usual size and at ten times that")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    arguments = parser.parse_args()
    (print_memory if arguments.memory else print_speed)(arguments.programs, arguments.kernels)


if __name__ == "__main__":
    main()
