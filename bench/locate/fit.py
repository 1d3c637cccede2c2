"""Fits the weights of internal/domain/loop/locate/code to the files that `bench locate --signs` wrote.

    python fit.py SIGNS...

A file's chance is the softmax of its weighted signs. The fit makes the changed folders and the
changed files likely. Needs numpy and scipy.
"""

import sys

import numpy as np
from scipy.optimize import minimize

FILE_SHARE = 0.5  # how much the files count beside the folders
SHRINK = 2e-3
FROM_HISTORY = 7  # the last signs


def load(path):
    data = np.fromfile(path, dtype="<f4")
    questions, files, signs = (int(n) for n in data[:3])
    rows = data[3:].reshape(questions, files, 3 + signs)
    return rows[0, :, 0].astype(int), rows[:, :, 1].copy(), rows[:, :, 2].copy(), rows[:, :, 3:].copy()


def chances(signs, weights):
    scores = (signs.reshape(-1, len(weights)) @ weights.astype("f4")).reshape(signs.shape[:2])
    odds = np.exp(np.maximum(scores - scores.max(1, keepdims=True), -40))
    return odds / odds.sum(1, keepdims=True)


def loss(weights, windows):
    total, slope = SHRINK * weights @ weights, 2 * SHRINK * weights
    for _, in_folder, changed, signs in windows:
        p = chances(signs, weights)
        pull = np.zeros_like(p)
        for answers, share in ((in_folder, 1), (changed, FILE_SHARE)):
            mass = (p * answers).sum(1)
            known = mass > 0
            share /= known.sum() * len(windows)
            total -= share * np.log(mass[known]).sum()
            pull[known] += share * p[known] * (1 - answers[known] / mass[known, None])
        slope = slope + pull.reshape(-1) @ signs.reshape(-1, len(weights))
    return total, slope


def fit(windows):
    start = np.zeros(windows[0][3].shape[2])
    return minimize(loss, start, args=(windows,), jac=True, method="L-BFGS-B", options={"maxiter": 60}).x


def hits(window, weights):
    folder, in_folder, _, signs = window
    members = np.eye(folder.max() + 1, dtype="f4")[folder]
    order = np.argsort(-(chances(signs, weights) @ members), 1)
    right = np.take_along_axis(in_folder @ members > 0, order, 1)
    return right[:, 0].mean(), right[:, :3].any(1).mean()


if __name__ == "__main__":
    windows = [load(path) for path in sys.argv[1:]]
    weights = fit(windows)
    for path, window in zip(sys.argv[1:], windows):
        print(path, "hit@1 %.3f hit@3 %.3f" % hits(window, weights))
    bare = fit([(*window[:3], window[3][:, :, :-FROM_HISTORY].copy()) for window in windows])
    print("with history:", *("%.2f" % w for w in weights))
    print("without:", *("%.2f" % w for w in bare))
