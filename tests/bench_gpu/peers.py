#!/usr/bin/env python3
"""Does the work of bench_gpu with CuPy and with nvcc: compile an edited kernel, fill, run and compare."""

import importlib
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

KERNEL = """
extern "C" __global__ void multiply(float *product, const float *a, const float *b, int n)
{
    int at = blockIdx.x * blockDim.x + threadIdx.x;
    if (at < n && n != -EDIT)
        product[at] = a[at] * b[at];
}
"""

MAIN = """
#include <random>
#include <vector>
int main()
{
    const int n = COUNT;
    std::mt19937 engine(EDIT);
    std::normal_distribution<float> normal;
    std::vector<float> host(3 * n);
    for (int i = n; i < 3 * n; ++i)
        host[i] = normal(engine);
    float *device;
    cudaMalloc(&device, 12 * n);
    cudaMemcpy(device + n, &host[n], 8 * n, cudaMemcpyHostToDevice);
    multiply<<<(n + 127) / 128, 128>>>(device, device + n, device + 2 * n, n);
    cudaMemcpy(host.data(), device, 4 * n, cudaMemcpyDeviceToHost);
    for (int i = 0; i < n; ++i)
        if (host[i] != host[n + i] * host[2 * n + i])
            return 1;
}
"""


def with_cupy(count: int, edit: int) -> None:
    cupy, numpy = importlib.import_module("cupy"), importlib.import_module("numpy")
    kernel = cupy.RawKernel(KERNEL.replace("EDIT", str(edit)), "multiply")
    generator = numpy.random.default_rng(edit)
    a, b = (generator.standard_normal(count, dtype=numpy.float32) for _ in range(2))
    product = cupy.empty(count, dtype=numpy.float32)
    kernel(((count + 127) // 128,), (128,), (product, cupy.asarray(a), cupy.asarray(b), numpy.int32(count)))
    if not numpy.allclose(product.get(), a * b):
        raise RuntimeError("CuPy's result is wrong")


def with_nvcc(count: int, edit: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "multiply.cu"), Path(folder, "multiply")
        source.write_text((KERNEL + MAIN).replace("EDIT", str(edit)).replace("COUNT", str(count)))
        subprocess.run(["nvcc", "-O2", "-arch=native", source, "-o", program], check=True)
        subprocess.run([program], check=True)


def measure(work: Callable[[int, int], None], count: int, rounds: int, idle: float = 0) -> None:
    samples = []
    for _ in range(rounds + 1):
        time.sleep(idle)
        start = time.perf_counter()
        work(count, time.time_ns() // 1000 % 2**30)
        samples.append(1000 * (time.perf_counter() - start))
    warm = samples[1:]
    spread = f"{min(warm):.1f} to {max(warm):.1f}"
    title = f"{work.__name__}, {count} elements, after {idle} s idle"
    print(f"{title}: median {statistics.median(warm):.1f} ms ({spread})", flush=True)


if __name__ == "__main__":
    measure(with_cupy, 400, 31)
    measure(with_cupy, 400, 15, idle=0.2)
    measure(with_cupy, 33_553_921, 3)
    measure(with_nvcc, 400, 3)
