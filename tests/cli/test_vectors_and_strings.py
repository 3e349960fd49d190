from collections import Counter

import h5py
import numpy as np
import pytest
from program import gram, read, refusal, run, write
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.datasets import dump_svmlight_file
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel


def save_matrix(vectors, name="v.h5", **others):
    with h5py.File(name, "w") as file:
        for array, values in {"x": vectors, **others}.items():
            file[array] = values
    return name + ":/x"


@pytest.mark.parametrize("seed", range(4))
def test_libsvm_reads_back(seed):
    draw = np.random.default_rng(seed)
    vectors = sparse.random(
        150, 400, density=0.02, random_state=seed, data_rvs=draw.standard_normal
    )
    vectors = sparse.hstack([vectors, draw.normal(size=(150, 2))]).tocsr()
    targets = draw.normal(size=150)
    query = {"query_id": np.arange(150), "comment": "made up"} if seed >= 2 else {}
    dump_svmlight_file(vectors, targets, "data", zero_based=seed % 2 == 0, **query)
    run("gram", "data", "-k", "linear", "-o", "K.h5", ranks=1 + seed)
    np.testing.assert_allclose(read("K.h5", "K"), (vectors @ vectors.T).toarray(), atol=1e-13)
    np.testing.assert_allclose(read("K.h5", "targets")[:, 0], targets, rtol=1e-15)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("1 1:2 / 0 2:x", "line 2: '2:x' is not an index"),
        ("1 1:2 / # note / 0 2:1 2:3", "line 3: the index 2 is given twice"),
        ("1 1:2 / 0 -1:3", "line 2: '-1:3'"),
    ],
)
def test_malformed_libsvm(lines, words):
    assert words in refusal("gram", write("data", lines), "-o", "K.h5", ranks=2)


@pytest.mark.parametrize("count", [1, 2, 8, 1500])
def test_the_default_for_vectors_is_gaussian_of_the_median_distance(count):
    vectors = np.random.default_rng(count).normal(size=(count, 5))
    vectors[count // 2] = vectors[0]
    chosen = min(count, 1000)
    distances = pdist(vectors[np.arange(chosen) * count // chosen])
    sigma = np.median(distances[distances > 0]) if distances.any() else 1
    expected = np.exp(-cdist(vectors, vectors, "sqeuclidean") / (2 * sigma**2))
    for ranks, vector_code in (1, "portable"), (3, ""):
        summary = run(
            "gram",
            save_matrix(vectors),
            "-o",
            "K.h5",
            "--force",
            ranks=ranks,
            env={"GRAMTILE_SIMD": vector_code},
        )
        assert float(
            summary["kernel"].removeprefix("gaussian(linear, sigma=")[:-1]
        ) == pytest.approx(sigma)
        np.testing.assert_allclose(read("K.h5", "K"), expected, atol=1e-12)
        assert (read("K.h5", "K").diagonal() == 1).all()


def test_the_width_is_fixed_on_the_training_set_and_agrees_with_scikit_learn():
    draw = np.random.default_rng(1)
    vectors, targets, new = (
        draw.normal(size=(60, 4)),
        draw.normal(size=(60, 2)),
        3 * draw.normal(size=(9, 4)),
    )
    gamma = 1 / (2 * np.median(pdist(vectors)) ** 2)
    train, others = save_matrix(vectors, y=targets), save_matrix(new, "new.h5")
    against = gram(others, "gaussian", "--against", train, ranks=2)
    np.testing.assert_allclose(against, rbf_kernel(new, vectors, gamma), atol=1e-12)
    np.testing.assert_allclose(
        gram(others, "gaussian(gamma=0.3)"), rbf_kernel(new, gamma=0.3), atol=1e-12
    )
    run("fit", train, "--target", "/y", "--no-intercept", "-o", "model.h5", ranks=3)
    run("predict", "model.h5", others, "-o", "p.h5", ranks=2)
    peer = KernelRidge(kernel="rbf", gamma=gamma).fit(vectors, targets)
    np.testing.assert_allclose(read("p.h5", "prediction"), peer.predict(new), atol=1e-10)

    shorter = save_matrix(new[:, :3], "short.h5")
    assert "vectors of 3 numbers" in refusal("predict", "model.h5", shorter, "-o", "q.h5")
    assert "sparse LIBSVM" in refusal("predict", "model.h5", write("s.svm", "1 1:2"), "-o", "q.h5")


def test_hdf5_matrices_of_other_programs():
    vectors = np.arange(8, dtype=np.float32).reshape(4, 2)
    vectors[2, 1] = np.nan
    data = save_matrix(vectors, kind=np.array([b"ab", b"c", b"c", b"ab"]), short=[1, 2])
    summary = run("info", data, "--target", "/kind", ranks=3)
    assert (summary["n"], summary["invalid_ids"], summary["classes"]) == (3, ["3"], ["ab", "c"])
    assert "a row for each of the 4" in refusal("info", data, "--target", "/short")
    assert "it has /kind, /short, /x" in refusal("gram", "v.h5", "-o", "K.h5")
    assert [array["name"] for array in run("info", "v.h5")["arrays"]] == ["/kind", "/short", "/x"]
    with h5py.File("huge.h5", "w") as file:
        file.create_dataset("x", (10**9, 10**4), "f8", chunks=(1, 100))
    assert "of memory" in refusal("gram", "huge.h5:/x", "-o", "K.h5")


@pytest.mark.parametrize("k", [1, 3])
def test_spectrum_counts_characters(k):
    texts = ["GATTACA", "ATTAC ATT", "ñandú ñandú", "ab", "", "日本語日本語"]
    data = write("a.csv", "n,text\n" + "\n".join(f"{i},{text}" for i, text in enumerate(texts)))
    counts = [Counter(text[i : i + k] for i in range(len(text) - k + 1)) for text in texts]
    expected = [[sum(x[key] * y[key] for key in x) for y in counts] for x in counts]
    assert gram(data, f"spectrum(k={k})", "--string-column", "text", ranks=4).tolist() == expected
    assert run("gram", data, "--string-column", "text", "-o", "K.h5")["kernel"] == "spectrum(k=3)"


def test_a_sample_has_a_graph_a_vector_and_a_string_together():
    data = write("a.csv", "smiles,u,v,text / CCO,1,2,abcd / CCN,-3,0,bcde / c1ccccc1,0.5,1,abcabc")
    options = ["--vector-columns", "u,v", "--string-column", "text"]
    parts = [gram(data, kernel, *options) for kernel in ("wl", "linear", "spectrum")]
    run("convert", data, *options, "-o", "a.h5", ranks=2)
    assert np.array_equal(
        gram("a.h5", "wl * linear + spectrum", ranks=3), parts[0] * parts[1] + parts[2]
    )
