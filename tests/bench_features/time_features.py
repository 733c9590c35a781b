#!/usr/bin/env python3
"""Times each feature of the command line on a small input and a large one, and prints a Markdown table."""

import argparse
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

INDEX = "int at = blockIdx.x * blockDim.x + threadIdx.x;"


def elementwise(n: int, body: str = "y[at] = 3 * x[at];", judge: str = "expect y[i] = 3 * x[i]") -> str:
    return f"""//@ const n = {n}
//@ const block = 192
//@ buffer float x[n] = rand(5)
//@ buffer float y[n]
//@ launch triple<<<ceil_div(n, block), block>>>(y, x, n)
//@ {judge}
__global__ void triple(float *y, const float *x, int n)
{{
    {INDEX}
    if (at < n) {{ {body} }}
}}
void on_host(float *y, const float *x, int n) {{ for (int i = 0; i < n; ++i) y[i] = 3 * x[i]; }}
"""


def life(side: int, generations: int) -> str:
    return f"""//@ const n = {side}
//@ buffer unsigned char now[n][n] = randint(0, 2, 3)
//@ buffer unsigned char next[n][n]
//@ repeat {generations}
//@ launch live<<<dim3(ceil_div(n, 24), ceil_div(n, 6)), dim3(24, 6)>>>(next, now, n)
//@ swap now, next
//@ end
__global__ void live(unsigned char *next, const unsigned char *now, int n)
{{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, near = 0;
    if (x >= n || y >= n) return;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            near += now[(y + dy + n) % n * n + (x + dx + n) % n];
    next[y * n + x] = near == 3 || (near == 4 && now[y * n + x]);
}}
"""


def bitonic(levels: int) -> str:
    return f"""//@ const n = 1 << {levels}
//@ buffer int keys[n] = i * 40503LL % n
//@ repeat {levels} as level
//@ repeat level + 1 as pass
//@ launch exchange<<<ceil_div(n, 256), 256>>>(keys, n, 2 << level, 1 << (level - pass))
//@ end
//@ end
//@ expect keys[i] = i
__global__ void exchange(int *keys, int n, int run, int gap)
{{
    {INDEX}
    int other = at ^ gap;
    if (other <= at || other >= n) return;
    int a = keys[at], b = keys[other];
    if ((a > b) == ((at & run) == 0)) {{ keys[at] = b; keys[other] = a; }}
}}
"""


def collatz(n: int) -> str:
    body = "int s = 0; for (long long v = at + 1; v != 1; ++s) v = v % 2 ? 3 * v + 1 : v / 2; y[at] = s;"
    return elementwise(n, body, "const unused = 0")


def kernels(count: int) -> str:
    return "".join(f"__global__ void k{k}(float *y) {{ y[threadIdx.x] *= {k}.5f; }}\n" for k in range(count))


def buffers(count: int) -> str:
    lines = "//@ buffer float b{0}[99] = i\n//@ launch k0<<<1, 99>>>(b{0})\n//@ expect b{0}[i] = i * 0.5f\n"
    return "".join(lines.format(k) for k in range(count)) + kernels(1)


def table(rows: int) -> str:
    numbers = random.Random(1)
    lines = (",".join(f"{numbers.random():.6f}" for _ in range(7)) + "\r\n" for _ in range(rows))
    with Path("data.csv").open("w") as file:
        file.writelines(lines)
    return '//@ buffer float y[] = file("data.csv")\n//@ launch k0<<<1, 7>>>(y)\n' + kernels(1)


def program(n: int, launches: int) -> str:
    return f"""#include <cstdio>
#include <vector>
__global__ void bump(int *y, int n) {{ {INDEX} if (at < n) y[at] += at % 3; }}
int main()
{{
    std::vector<int> host({n});
    int *y;
    cudaMalloc(&y, 4ull * {n});
    cudaMemcpy(y, host.data(), 4ull * {n}, cudaMemcpyHostToDevice);
    for (int k = 0; k < {launches}; ++k) bump<<<{n} / 96 + 1, 96>>>(y, {n});
    cudaMemcpy(host.data(), y, 4ull * {n}, cudaMemcpyDeviceToHost);
    printf("%d\\n", host[2]);
    cudaFree(y);
}}
"""


def sweep(points: int) -> str:
    return elementwise(100_003) + f"//@ sweep block = {', '.join(str(k + 32) for k in range(points))}\n"


@dataclass
class Feature:
    name: str
    command: str
    source: Callable[[int], str]
    sizes: tuple[int, int]
    status: int = 0


ELEMENTS = (1001, 30_000_001)
THREAD = "trace --block 0,0,0 --thread 5,0,0"
FEATURES = [
    Feature("A right result; elements", "run", elementwise, ELEMENTS),
    Feature("Every cell wrong", "run", lambda n: elementwise(n, "y[at] = x[n - 1 - at];"), ELEMENTS, 1),
    Feature("Every thread races", "run", lambda n: elementwise(n, "y[at % 999] += x[at];"), ELEMENTS, 1),
    Feature("Every thread overruns", "run", lambda n: elementwise(n, "y[at] = x[at + n];"), ELEMENTS, 1),
    Feature("Every read is unset", "run", lambda n: elementwise(n, "y[at] += x[at];"), ELEMENTS, 1),
    Feature("`--dump`", "run --dump y=y.npy", elementwise, ELEMENTS),
    Feature("`--profile`", "run --profile", elementwise, ELEMENTS),
    Feature("A `host` function", "run", lambda n: elementwise(n, judge="host on_host(y, x, n)"), ELEMENTS),
    Feature("`why`", "why y[1000]", elementwise, ELEMENTS),
    Feature("`printf`", "run", lambda n: elementwise(n, 'y[at] = 3 * x[at]; printf("%d\\n", at);'), (11, 3_000_001)),
    Feature("Collatz steps; numbers", "run", collatz, (1001, 3_000_001)),
    Feature("Life, 50 generations; side", "run", lambda side: life(side, 50), (31, 1501)),
    Feature("Life on 31 × 31; generations", "run", lambda count: life(31, count), (10, 20_000)),
    Feature("`why` in it", "why now[3][4]", lambda count: life(31, count), (10, 20_000)),
    Feature("Bitonic sort; log₂ of the keys", "run", bitonic, (8, 20)),
    Feature("`why` in it", "why keys[77]", bitonic, (8, 20)),
    Feature(
        "`trace`; turns of a loop",
        THREAD,
        lambda n: elementwise(192, f"y[at] = 0; for (int k = 0; k < {n}; ++k) y[at] += x[k % n];"),
        (10, 100_000),
    ),
    Feature("`compile`; kernels", "compile", kernels, (1, 1000)),
    Feature("Buffers, each filled and compared", "run", buffers, (1, 500)),
    Feature("CSV; rows of 7", "run", table, (10, 1_000_000)),
    Feature("`sweep`; points", "sweep", sweep, (2, 500)),
    Feature("A program; elements", "run", lambda n: program(n, 3), ELEMENTS),
    Feature("A program; launches", "run", lambda count: program(500, count), (2, 20_000)),
]


def measure(cli: Path, feature: Feature, size: int) -> str:
    """Times one fresh process, on a source that no cache has seen."""
    Path("lab.cu").write_text(feature.source(size) + f"const long long made = {time.time_ns()};\n")
    verb, *rest = feature.command.split()
    start = time.perf_counter()
    done = subprocess.run([cli, verb, "lab.cu", *rest], capture_output=True, text=True, check=False)
    seconds = time.perf_counter() - start
    if done.returncode != feature.status:
        raise SystemExit(f"{feature.name} at {size} ended with {done.returncode}:\n{done.stderr}{done.stdout[-999:]}")
    return f"{size:,} | {seconds:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="?", default="", help="only the features with these words in their name")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    arguments = parser.parse_args()
    cli = arguments.programs.resolve() / "warpglass-cli"
    print("| Feature; what grows | Small | s | Large | s |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for feature in FEATURES:
            if arguments.words in feature.name:
                print(f"| {feature.name} |", *(f"{measure(cli, feature, n)} |" for n in feature.sizes), flush=True)


if __name__ == "__main__":
    main()
