"""Small vector data sets, with their kernel matrix by NumPy."""

from pathlib import Path

import numpy as np
from sklearn.metrics.pairwise import rbf_kernel

KERNEL = "gaussian(linear, sigma=2)"


def kernel(a, b, sigma=2):
    return rbf_kernel(a, b, gamma=0.5 / sigma**2)


def blobs(count, classes, seed=0):
    """Classes that overlap and differ in size."""
    rng = np.random.default_rng(seed)
    y = np.sort(rng.integers(classes, size=(2, count)), axis=0)[0]
    y[: 2 * classes] = np.arange(2 * classes) % classes
    return np.random.default_rng(0).normal(size=(classes, 4))[y] + rng.normal(size=(count, 4)), y


def curve(count, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, 4))
    return x, np.sin(x[:, 0]) + x[:, 1] * x[:, 2] + 0.2 * rng.normal(size=count) + 5


def write_table(name, x, /, **columns):
    """Returns the arguments that read its vectors."""
    names = [f"x{k}" for k in range(x.shape[1])]
    rows = [[*names, *columns], *zip(*x.T, *columns.values(), strict=True)]
    Path(name).write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return [name, "--vector-columns", f"x0:{names[-1]}"]


def ridge(matrix, y, diagonal, intercept=True):
    """Theta and b, from the bordered system."""
    n = len(y)
    system = np.block(
        [
            [matrix + np.diag(np.broadcast_to(diagonal, n)), np.ones((n, 1))],
            [np.full((1, n), float(intercept)), np.full((1, 1), float(not intercept))],
        ]
    )
    solution = np.linalg.solve(system, np.append(y, 0))
    return solution[:n], solution[n]
