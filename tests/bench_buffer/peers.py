"""Times NumPy on the work of BufferBench.cpp."""

import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

COUNT = 33_553_921


def report(name: str, work: Callable[[], object]) -> None:
    print(f"{name}: {min(timeit.repeat(work, number=1, repeat=2)) * 1000:.1f} ms")


def main() -> None:
    random = np.random.default_rng(1)
    device = np.ones(COUNT, np.float32)
    report("randn", lambda: random.standard_normal(dtype=np.float32, out=device))
    host = device.copy()
    report("allclose", lambda: np.allclose(device, host))
    with tempfile.TemporaryDirectory() as folder:
        npy, csv = Path(folder, "a.npy"), Path(folder, "a.csv")
        np.save(npy, device[:25_000_000])
        rows = device[:92_000].reshape(-1, 100)
        csv.write_text("".join(",".join(map(str, row)) + "\n" for row in rows) * 100)
        report("load", lambda: np.load(npy))
        report("loadtxt", lambda: np.loadtxt(csv, np.float32, delimiter=","))


if __name__ == "__main__":
    main()
