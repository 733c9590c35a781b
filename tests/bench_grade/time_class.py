#!/usr/bin/env python3
"""Times `warpglass-cli grade` on a class of tiled matrix products, no two alike, some of them wrong."""

import argparse
import collections
import json
import pathlib
import subprocess
import tempfile
import time

ASSIGNMENT = """\
//@ const n = 64
//@ const seed = 1
//@ buffer float A[n][n] = randn(seed)
//@ buffer float B[n][n] = randn(seed + 1)
//@ buffer float C[n][n]
//@ launch matmul<<<dim3(ceil_div(n, 16), ceil_div(n, 16)), dim3(16, 16)>>>(C, A, B, n)
//@ expect C[r][c] = sum(k, n, A[r][k] * B[k][c])
//@ case n = 1, seed = 3
//@ case n = 33, seed = 5
//@ case n = 150, seed = 7
"""

KERNEL = """\
__global__ void matmul(float *C, const float *A, const float *B, int n)
{
    __shared__ float a[16][16], b[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float SUM = 0;
    for (int tile = 0; tile < n; tile += 16) {
        a[y][x] = row < n && tile + x < n ? A[row * n + tile + x] : 0;
        b[y][x] = column < n && tile + y < n ? B[(tile + y) * n + column] : 0;
        __syncthreads();
        for (int k = 0; k < 16; ++k)
            SUM += a[y][k] * b[k][x];
        __syncthreads(); // second
    }
    if (row < n && column < n)
        C[row * n + column] = SUM;
}
"""

# Every so-manyth student makes this slip.
SLIPS = [
    (100, "tile += 16", "tile += 0"),
    (11, "float SUM = 0;", "float SUM = 0"),
    (7, "__syncthreads(); // second", ""),
    (9, "if (row < n && column < n)", ""),
    (13, "b[k][x]", "b[x][k]"),
]


def submission(student: int) -> str:
    source = next((KERNEL.replace(right, wrong) for every, right, wrong in SLIPS if student % every == 0), KERNEL)
    return source.replace("SUM", f"sum{student}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default="build/bin/warpglass-cli")
    parser.add_argument("--students", type=int, default=200)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        assignment = pathlib.Path(name, "assignment.cu")
        assignment.write_text(ASSIGNMENT)
        for student in range(1, options.students + 1):
            pathlib.Path(name, f"student{student:04}.cu").write_text(submission(student))
        start = time.perf_counter()
        result = subprocess.run([options.cli, "grade", assignment, name, "--json"], capture_output=True, check=False)
        seconds = time.perf_counter() - start
    statuses = collections.Counter(each["status"] for each in json.loads(result.stdout)["submissions"])
    print(f"{options.students} submissions in {seconds:.1f} s: {dict(statuses)}")


if __name__ == "__main__":
    main()
