"""One small result of each kind, from generated data."""

from program import generate, run

COMMANDS = {
    "gram": "gram train -k wl(h=2)",
    "features": "features train -k wl(h=1)",
    "dataset": "convert train",
    "model": "fit train -k tanimoto(wl_oa(h=2)) --alpha 0.1",
    "pca": "pca train -k normalize(wl(h=2)) --components 3",
    "cv": "cv xor.csv --target y -k gaussian(sigma=[0.5,1]) --learner logistic --C 1,10 --folds 3",
    "prediction": "predict model.h5 new --std --neighbours 2 --explain",
}


def make_data():
    generate("train", 12)
    generate("new", 5, seed=1)
    run("generate", "xor", "--count", 24, "-o", "xor.csv")


def make_results(ranks=1):
    """Each is written as KIND.h5."""
    make_data()
    for kind, line in COMMANDS.items():
        run(*line.split(), "-o", f"{kind}.h5", ranks=ranks)
