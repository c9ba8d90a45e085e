"""The fuzzy-rough methods as direct translations of their formulas, on dense n x n matrices.

Each takes imputed and scaled values, the nominal mask and the classes. Each feature's matrix is built once,
and the selected set's relation is carried from step to step.
"""

import numpy as np

TIE_TOLERANCE = 1e-12


def compute_differences(X, nominal):
    return np.array(
        [x[:, None] != x if is_nominal else np.abs(x[:, None] - x) for x, is_nominal in zip(X.T, nominal)],
        float,
    )


def find_best_feature(score, combine, current, matrices, selected):
    """Return the unselected feature whose matrix scores highest combined with `current`, and its score."""
    values = np.array(
        [-np.inf if a in selected else score(combine(current, M)) for a, M in enumerate(matrices)]
    )
    a = int(np.argmax(values >= values.max() - TIE_TOLERANCE))
    return a, values[a]


def compute_kernels(X, nominal, sigma):
    return np.array(
        [
            x[:, None] == x if is_nominal or sigma == 0 else np.exp((x[:, None] - x) ** 2 / (-2 * sigma**2))
            for x, is_nominal in zip(X.T, nominal)
        ],
        float,
    )


def select_kfcmi(X, nominal, y, sigma=0.1, epsilon=1e-3):
    K, cross, m = compute_kernels(X, nominal, sigma), y[:, None] != y, X.shape[1]

    def compute_cmi(kernel):
        return (cross * (1 - kernel)).mean()

    # Products of the features before and after each one make the core cost m products, not m squared.
    suffix_products = [np.ones(cross.shape)]
    for k in K[::-1]:
        suffix_products.append(suffix_products[-1] * k)
    full, prefix_product, selected = compute_cmi(suffix_products.pop()), np.ones(cross.shape), []
    for a in range(m):
        if full - compute_cmi(prefix_product * suffix_products.pop()) > epsilon:
            selected.append(a)
        prefix_product *= K[a]
    kernel = K[selected].prod(axis=0)
    while len(selected) < m and full - compute_cmi(kernel) > epsilon:
        selected.append(find_best_feature(compute_cmi, np.multiply, kernel, K, selected)[0])
        kernel *= K[selected[-1]]
    return selected


def select_fie(X, nominal, y, radius=0.25):
    D = compute_differences(X, nominal)
    R, same = np.maximum(0, 1 - D / np.where(nominal, 1, radius)[:, None, None]), y[:, None] == y

    def compute_entropy(relation):
        return np.log2(relation.sum(axis=1) / (relation * same).sum(axis=1)).mean()

    relation, selected = np.ones(same.shape), []
    while len(selected) < len(R):
        a, value = find_best_feature(lambda r: -compute_entropy(r), np.minimum, relation, R, selected)
        if compute_entropy(relation) + value <= TIE_TOLERANCE:
            break
        selected.append(a)
        np.minimum(relation, R[a], out=relation)
    return selected


def select_frfs(X, nominal, y, t_norm="lukasiewicz", constant_columns="similar"):
    deviations = X.std(axis=0, ddof=1)
    dissimilarities = np.minimum(
        1,
        compute_differences(X, nominal) / np.where(nominal | (deviations == 0), 1, deviations)[:, None, None],
    )
    cross = y[:, None] != y

    def compute_dependency(total):
        return (1 - (np.maximum(0, 1 - total) * cross).max(axis=1)).mean()

    if constant_columns == "dissimilar":
        dissimilarities[deviations == 0] = 1
    combine = np.add if t_norm == "lukasiewicz" else np.maximum
    full, total, selected = compute_dependency(combine.reduce(dissimilarities)), np.zeros(cross.shape), []
    while full - compute_dependency(total) > TIE_TOLERANCE:
        a, value = find_best_feature(compute_dependency, combine, total, dissimilarities, selected)
        if t_norm == "minimum" and value - compute_dependency(total) <= TIE_TOLERANCE:
            break
        selected.append(a)
        total = combine(total, dissimilarities[a])
    return selected


def select_fdmar(X, nominal, y):
    D, cross = compute_differences(X, nominal), y[:, None] != y
    lower_approximations = np.where(cross, D.max(axis=0), 1).min(axis=1)
    clauses = (lower_approximations[:, None] - TIE_TOLERANCE <= D)[:, cross]
    selected = np.flatnonzero(clauses[:, clauses.sum(axis=0) == 1].any(axis=1)).tolist()
    while (clauses := clauses[:, ~clauses[selected].any(axis=0)]).size:
        selected.append(int(clauses.sum(axis=1).argmax()))
    return selected


def select_ffrs(X, nominal, y, epsilon=0.1, lam=0.3, min_gain=1e-3, cutoff="distance"):
    D, same = compute_differences(X, nominal), y[:, None] == y

    def compute_relation(distance, radius):
        margin = radius - distance if cutoff == "distance" else 1 - distance - radius
        return np.where(margin >= -TIE_TOLERANCE, 1 - distance, 0)

    similarities = compute_relation(D.max(axis=0), lam)
    decision = same @ similarities / similarities.sum(axis=0)  # [i, j]: the share of i's class around j

    def compute_dependency(distance):
        return np.maximum(1 - compute_relation(distance, epsilon), decision).min(axis=1).mean()

    distance, dependency, selected = np.zeros(same.shape), 0, []
    while len(selected) < len(D):
        a, value = find_best_feature(compute_dependency, np.maximum, distance, D, selected)
        if value - dependency <= max(min_gain, TIE_TOLERANCE):
            break
        selected.append(a)
        dependency = value
        np.maximum(distance, D[a], out=distance)
    return selected


def select_dncfs(X, nominal, y, delta=0.1):
    radius = np.where(nominal, 0, delta + TIE_TOLERANCE)[:, None, None]
    discerns = np.ascontiguousarray((compute_differences(X, nominal) > radius)[:, y[:, None] != y])
    full, covered, selected = discerns.any(axis=0).sum(), np.zeros(discerns.shape[1], bool), []
    while covered.sum() < full:
        selected.append(find_best_feature(np.count_nonzero, np.logical_or, covered, discerns, selected)[0])
        covered |= discerns[selected[-1]]
    for a in list(selected):
        if discerns[[b for b in selected if b != a]].any(axis=0).sum() == full:
            selected.remove(a)
    return selected
