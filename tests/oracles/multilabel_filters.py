"""The information-theoretic selectors and multi-label ReliefF, as direct translations of their formulas."""

from collections import Counter
from itertools import combinations, product

import numpy as np


def entropy(*variables):
    probabilities = np.array(list(Counter(zip(*variables)).values())) / len(variables[0])
    return -(probabilities * np.log2(probabilities)).sum()


def mutual_information(a, b):
    return entropy(a) + entropy(b) - entropy(a, b)


def compute_conditional_information(a, b, given):
    return entropy(a, given) + entropy(b, given) - entropy(a, b, given) - entropy(given)


def compute_interaction(a, b, c):
    return mutual_information(a, b) - compute_conditional_information(a, b, c)


def compute_criterion(method, f, S, labels, label_pairs="distinct"):
    relevance = sum(mutual_information(f, label) for label in labels)
    if method == "SCLS":
        return relevance * (1 - sum(mutual_information(f, s) for s in S) / entropy(f))
    if method == "MDMR":
        terms = [
            mutual_information(f, s) - sum(compute_conditional_information(f, label, s) for label in labels)
            for s in S
        ]
        return relevance - np.mean(terms or [0])
    if method == "LRFS":
        if len(labels) > 1:
            relevance = sum(compute_conditional_information(f, *pair) for pair in product(labels, repeat=2))
        return relevance - np.mean([mutual_information(f, s) for s in S] or [0])
    criterion = relevance - sum(compute_interaction(f, s, label) for s in S for label in labels)
    if method == "PMU":
        pairs = combinations(labels, 2) if label_pairs == "distinct" else product(labels, repeat=2)
        criterion -= sum(compute_interaction(f, *pair) for pair in pairs)
    return criterion


def select_by_information(method, codes, Y, **options):
    """Return all non-constant columns in order of selection, and each one's criterion."""
    columns, labels = codes.T.tolist(), Y.T.tolist()
    candidates = [index for index, column in enumerate(columns) if len(set(column)) > 1]
    selected, path = [], []
    while candidates:
        S = [columns[index] for index in selected]
        scores = np.array(
            [compute_criterion(method, columns[index], S, labels, **options) for index in candidates]
        )
        best = np.argmax(scores >= scores.max() - 1e-9)
        selected.append(candidates.pop(best))
        path.append(scores[best])
    return selected, path


def compute_relieff_scores(X, Y, k):
    """RReliefF's update with uniform neighbor weights, on features scaled to [0, 1]."""
    X = X / np.ptp(X, axis=0)
    label_sum, feature_sums, joint_sums = 0, 0, 0
    for i, row in enumerate(X):
        for j in [j for j in np.argsort(((X - row) ** 2).sum(axis=1), stable=True) if j != i][:k]:
            label_distance = np.mean(Y[i] != Y[j])
            label_sum += label_distance / k
            feature_sums += np.abs(row - X[j]) / k
            joint_sums += label_distance * np.abs(row - X[j]) / k
    return joint_sums / label_sum - (feature_sums - joint_sums) / (len(X) - label_sum)
