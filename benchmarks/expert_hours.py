"""What the model saves experts: labels, when it chooses the batches, and misses, when it doubts a label.

python -m benchmarks.expert_hours --data FOLDER
"""

import numpy as np

from benchmarks.exd import Labelled, data_folder, print_target, read_exd
from modeling.evaluation.folds import splits, stratified_folds
from modeling.evaluation.metrics import measure
from modeling.recipes import Settings, train

SEEDS = (0, 1, 2)
BATCH = 200
RANDOM_SHARE = 0.2


def choose_by_uncertainty(pool: Labelled, budget: int, seed: int) -> np.ndarray:
    """A random first batch. Later ones are the posts nearest an even chance, and a random share."""
    random = np.random.default_rng(seed)
    everything = np.arange(len(pool.y))
    labelled = random.choice(everything, BATCH, replace=False)
    while len(labelled) < budget:
        size = min(BATCH, budget - len(labelled))
        model = pool.take(labelled).fit(Settings(seed=seed))
        waiting = random.permutation(np.setdiff1d(everything, labelled))
        drawn, rest = np.split(waiting, [round(RANDOM_SHARE * size)])
        certainty = np.abs(model.scores(model.margins(pool.take(rest).features)) - 0.5)
        uncertain = rest[np.argsort(certainty, kind="stable")[: size - len(drawn)]]
        labelled = np.concatenate([labelled, drawn, uncertain])
    return labelled


def f1(known: Labelled, unseen: Labelled, seed: int) -> float:
    margins = known.fit(Settings(seed=seed)).margins(unseen.features)
    return measure(unseen.y, margins > 0, margins)["f1"]


def report_batches(exd: Labelled) -> None:
    print("F1 on a held-out fifth, from all other labels and from a quarter of them")
    results = []
    for seed in SEEDS:
        pool, unseen = map(exd.take, next(splits(stratified_folds(exd.y, seed=seed))))
        budget = len(pool.y) // 4
        chosen = choose_by_uncertainty(pool, budget, seed)
        drawn = np.random.default_rng(seed).choice(len(pool.y), budget, replace=False)
        results.append([f1(known, unseen, seed) for known in (pool, pool.take(chosen), pool.take(drawn))])
        print(
            "  seed {}: all {:.3f}, model-chosen {:.3f}, random {:.3f}".format(seed, *results[-1]), flush=True
        )
    everything, model_chosen, at_random = np.mean(results, axis=0)
    print(f"  mean: all {everything:.3f}, model-chosen {model_chosen:.3f}, random {at_random:.3f}")
    gap = model_chosen - everything
    print_target(
        "F1 of a model-chosen quarter less all labels'", f"{gap:+.3f}", "at least -0.01", gap >= -0.01
    )


def share_of_misses_found(exd: Labelled, seed: int) -> float:
    xenophobic = np.flatnonzero(exd.y)
    flipped = np.random.default_rng(seed).choice(xenophobic, len(xenophobic) // 10, replace=False)
    y = exd.y.copy()
    y[flipped] = 0
    scores = train(exd.features, y, Settings(seed=seed)).out_of_fold
    others = np.flatnonzero(y == 0)
    queue = others[np.argsort(-scores[others], kind="stable")]
    return float(np.isin(flipped, queue[: len(queue) // 10]).mean())


def report_misses(exd: Labelled) -> None:
    shares = [share_of_misses_found(exd, seed) for seed in SEEDS]
    print("Flipped labels in the first tenth of the queue, by seed:", *(f"{share:.1%}" for share in shares))
    mean = float(np.mean(shares))
    print_target("suspected misses found", f"{mean:.1%}", "at least 80%", mean >= 0.8)


def main() -> None:
    exd = read_exd(data_folder(__doc__))
    report_batches(exd)
    report_misses(exd)


if __name__ == "__main__":
    main()
