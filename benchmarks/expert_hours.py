"""What the model saves experts: labels, when it chooses the posts, and misses, when it doubts a label.

python -m benchmarks.expert_hours --data FOLDER
"""

import numpy as np
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from benchmarks.exd import Labelled, at_least, data_folder, flagged, read_exd
from modeling.evaluation.folds import splits, stratified_folds
from modeling.recipes import Settings, train
from modeling.recipes.teacher import TeacherInputs

SEEDS = range(10)
FEW_LABELS = 500
CHOSEN_LABELS = 1000
ROUND = 200
RANDOM_SHARE = 0.2


def least_sure_rounds(pool: Labelled, budget: int, seed: int) -> np.ndarray:
    """A random first round. Later ones are the posts nearest the teacher's boundary, and a random share."""
    random = np.random.default_rng(seed)
    teaching, everything = TeacherInputs(pool.features), np.arange(len(pool.y))
    labelled = random.choice(everything, ROUND, replace=False)
    while len(labelled) < budget:
        teacher = teaching.fit(labelled, pool.y[labelled])
        waiting = random.permutation(np.setdiff1d(everything, labelled))
        drawn, rest = np.split(waiting, [round(RANDOM_SHARE * ROUND)])
        certainty = np.abs(teaching.odds(teacher)[rest] - teacher.boundary)
        least_sure = rest[np.argsort(certainty, kind="stable")[: ROUND - len(drawn)]]
        labelled = np.concatenate([labelled, drawn, least_sure])
    return labelled


def f1(pool: Labelled, labelled: np.ndarray, unseen: Labelled) -> float:
    """With the rest of the pool unlabelled."""
    others = pool.take(np.setdiff1d(np.arange(len(pool.y)), labelled))
    return f1_score(unseen.y, flagged(pool.take(labelled).fit(Settings(), others.features), unseen.features))


def report_labels(exd: Labelled) -> None:
    print(
        f"F1 on a held-out fifth: from all other labels, {CHOSEN_LABELS:,} chosen, and {FEW_LABELS} at random"
    )
    results = []
    for seed in SEEDS:
        pool, unseen = map(exd.take, next(splits(stratified_folds(exd.y, seed=seed))))
        everything = np.random.default_rng(seed).permutation(len(pool.y))
        chosen = least_sure_rounds(pool, CHOSEN_LABELS, seed)
        results.append([f1(pool, rows, unseen) for rows in (everything, chosen, everything[:FEW_LABELS])])
        print(f"  seed {seed}:", *(f"{value:.3f}" for value in results[-1]), flush=True)
    from_all, from_chosen, from_few = np.mean(results, axis=0)
    at_least(f"F1 from {FEW_LABELS} random labels", from_few, 0.77)
    at_least(
        f"F1 from {CHOSEN_LABELS:,} chosen labels ({from_all:.3f} from all)", from_chosen, from_all - 0.01
    )


def share_of_misses_found(exd: Labelled, seed: int) -> float:
    xenophobic = np.flatnonzero(exd.y)
    flipped = np.random.default_rng(seed).choice(xenophobic, len(xenophobic) // 10, replace=False)
    y = exd.y.copy()
    y[flipped] = 0
    scores = train(exd.features, y, Settings(seed=seed), texts=exd.texts).out_of_fold
    others = np.flatnonzero(y == 0)
    queue = others[np.argsort(-scores[others], kind="stable")]
    return float(np.isin(flipped, queue[: len(queue) // 10]).mean())


def report_misses(exd: Labelled) -> None:
    share = float(np.mean([share_of_misses_found(exd, seed) for seed in SEEDS[:3]]))
    at_least("flipped labels in the first tenth of the queue of suspected misses", share, 0.8, ".1%")


def main() -> None:
    exd = read_exd(data_folder(__doc__))
    with threadpool_limits(1):
        report_labels(exd)
        report_misses(exd)


if __name__ == "__main__":
    main()
