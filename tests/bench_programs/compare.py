#!/usr/bin/env python3
"""Times a whole program from an edit to its output, with Warpglass and with nvcc, and the memory of many launches."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

LAUNCHES = """
__global__ void step(int *p) {{ p[threadIdx.x] += 1; }}
int main() {{
    int *d;
    cudaMalloc(&d, 1024);
    cudaMemset(d, 0, 1024);
    for (int i = 0; i < {count}; ++i) step<<<1, 256>>>(d);
    return cudaFree(d);
}}
"""


def median_milliseconds(source: Path, edit: Callable[[int], str], commands: list[list[str]], rounds: int) -> float:
    """The first round warms the caches, and is not counted."""
    times = []
    for round_number in range(rounds + 1):
        source.write_text(edit(round_number))
        start = time.perf_counter()
        for command in commands:
            subprocess.run(command, capture_output=True, check=True)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="build/bin/warpglass-cli")
    parser.add_argument("--device", default="auto", help="with cpu, nvcc's program is built but not run")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    text = Path(__file__).with_name("edges.cu").read_text()

    def edit_host(number: int) -> str:
        return text.replace("// HOST EDIT", f'puts("edit {number}");')

    def edit_kernel(number: int) -> str:
        return text.replace("// KERNEL EDIT", "\n" * (number + 1) + f"if (count == {number}) grey[i] = 0;")

    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        source, binary = Path(folder, "edges.cu"), f"{folder}/edges"
        ours = [args.cli, "run", str(source), "--device", args.device]
        nvcc = [["nvcc", "-arch=" + ("sm_80" if args.device == "cpu" else "native"), str(source), "-o", binary]]
        peer = median_milliseconds(source, edit_host, nvcc + ([] if args.device == "cpu" else [[binary]]), args.rounds)
        print(f"nvcc: {peer:.0f} ms")
        for name, edit in (("host code", edit_host), ("a kernel", edit_kernel)):
            own = median_milliseconds(source, edit, [[*ours, "--no-checks"]], args.rounds)
            print(f"edit of {name}: {own:.0f} ms, {peer / own:.1f}x")

        for count in (1, 10_000, 100_000):
            source.write_text(LAUNCHES.format(count=count))
            subprocess.run([args.cli, "compile", str(source)], capture_output=True, check=True)
            start = time.perf_counter()
            with subprocess.Popen(ours, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
                peak = 0
                while process.poll() is None:
                    peak = max(peak, resident_kilobytes(process.pid))
                    time.sleep(0.02)
            seconds = time.perf_counter() - start
            print(f"{count} checked launches: exit {process.returncode}, {seconds:.1f} s, {peak // 1024} MiB at most")


def resident_kilobytes(process: int) -> int:
    """Of a process and its descendants, without the files that they map."""
    try:
        status = Path(f"/proc/{process}/status").read_text().splitlines()
        children = " ".join(path.read_text() for path in Path(f"/proc/{process}/task").glob("*/children")).split()
    except OSError:
        return 0
    own = sum(int(line.split()[1]) for line in status if line.startswith(("RssAnon", "RssShmem")))
    return own + sum(resident_kilobytes(int(child)) for child in children)


if __name__ == "__main__":
    main()
