"""The multi-label methods as direct translations of their formulas, sorting all distances in every step."""

import numpy as np
from scipy.linalg import eigh
from scipy.optimize import lsq_linear
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans

TIE_FACTOR = 1 + 1e-9
TIE_TOLERANCE = 1e-12


def compute_squared_distances(column, nominal=False):
    n = len(column)
    if nominal:
        gini = 1 - np.sum((np.unique(column, return_counts=True)[1] / n) ** 2)
        return (column[:, None] != column) * 2 * (n - 1) / (n * gini)
    return ((column[:, None] - column) / column.std(ddof=1)) ** 2


def compute_label_dependencies(squared, Y, rule, k=7):
    """dep_l for each label, under "density", "gap", "knn", or "fixed" (kNN with strict majorities)."""
    n = len(Y)
    distances = np.sqrt(squared)
    np.fill_diagonal(distances, np.inf)
    e = np.sort(distances, axis=1)[:, :-1]
    c = np.arange(1, n - 1)
    if rule == "density":
        continues = e[:, 1:] / (c + 1) <= e[:, :-1] / c * TIE_FACTOR
    elif rule == "gap":
        wide = 1.5 * (e[:, -1:] - e[:, :1]) / max(n - 2, 1)
        continues = e[:, 1:] * TIE_FACTOR < e[:, :-1] + wide
    else:
        continues = np.tile(c < k, (n, 1))
    continues |= e[:, 1:] <= e[:, :-1] * TIE_FACTOR
    last = np.column_stack([continues, np.zeros(n, bool)]).argmin(axis=1)
    neighbors = (distances <= e[np.arange(n), last][:, None]).astype(float)
    positive = neighbors @ Y / neighbors.sum(axis=1, keepdims=True)
    agreement = np.where(Y == 1, positive, 1 - positive)
    if rule == "fixed":
        agreement = np.where((Y.mean(axis=0) > 0.5) == Y, agreement == 1, agreement)
    return agreement.mean(axis=0)


def select_streaming(
    method, X, Y, nominal=(), redundancy="guarded", reading="parent", random_state=0, n_neighbors=None
):
    """The selection of "ADNR", "ANRS" or "SFSCI" in order of entry, and its dependency."""
    rule = {"ADNR": "density", "ANRS": "gap", "SFSCI": "fixed"}[method]
    rule = "knn" if n_neighbors else rule
    seed = np.random.RandomState(random_state).randint(2**31 - 1)

    def sum_distances(columns):
        return sum(compute_squared_distances(X[:, c], c in nominal) for c in columns)

    def compute_dependency(distances):
        return compute_label_dependencies(distances, Y, rule, n_neighbors or 7).mean()

    def prune_features(columns, value, order, nonpositive=False):
        for a in order:
            rest = [c for c in columns if c != a]
            without = compute_dependency(sum_distances(rest)) if rest else -np.inf
            if (value - without if nonpositive else abs(value - without)) <= TIE_TOLERANCE:
                columns, value = rest, without
        return columns, value

    S, value, selected_distances = [], 0.0, 0.0
    for f in np.flatnonzero(np.ptp(X, axis=0) > 0):
        feature_distances = sum_distances([f])
        alone = compute_label_dependencies(feature_distances, Y, rule, n_neighbors or 7)
        if method == "ADNR" and S and (alone < value - TIE_TOLERANCE).all():
            continue
        if (
            (method == "ANRS" or reading == "abstract")
            and S
            and alone.mean() <= value / len(S) + TIE_TOLERANCE
        ):
            continue
        if method == "SFSCI" and reading == "parent" and alone.mean() > value + TIE_TOLERANCE:
            S, value, selected_distances = [f], alone.mean(), feature_distances
            continue
        joint = compute_dependency(selected_distances + feature_distances)
        if joint > value + TIE_TOLERANCE:
            S, value, selected_distances = [*S, f], joint, selected_distances + feature_distances
            if reading == "abstract":
                S, value = prune_features(S, value, S[:-1], nonpositive=True)
                selected_distances = sum_distances(S)
        elif method == "ANRS" and joint >= value - TIE_TOLERANCE:
            S, value = prune_features([*S, f], joint, S)
            selected_distances = sum_distances(S)
        elif (
            method == "ADNR" and redundancy != "none" and S and value - joint <= 0.05 * value + TIE_TOLERANCE
        ):
            order = np.random.default_rng([seed, f]).permutation([*S, f] if redundancy == "literal" else S)
            T, after = prune_features([*S, f], joint, order, redundancy in ("nonpositive", "parent"))
            recovered = after >= value - TIE_TOLERANCE and (len(T) <= len(S) or redundancy == "parent")
            if recovered or redundancy in ("unguarded", "literal"):
                S, value, selected_distances = T, after, sum_distances(T)
            elif redundancy == "parent":  # `value` remains the dependency to exceed
                S, selected_distances = [*S, f], selected_distances + feature_distances
    return S, compute_dependency(selected_distances) if S else 0.0


def find_neighbors(X, k, queries=None, nominal=()):
    """Indices and squared distances of the k nearest rows; ties go by row order."""
    differences = (X if queries is None else queries)[:, None] - X
    differences[..., list(nominal)] = differences[..., list(nominal)] != 0
    squared = (differences**2).sum(axis=2)
    if queries is None:
        np.fill_diagonal(squared, np.inf)
    rows = np.argsort(squared.round(11), axis=1, kind="stable")[:, :k]
    return rows, np.take_along_axis(squared, rows, axis=1)


def predict_mlknn(X, Y, queries, k=10, s=1.0, nominal=()):
    train_counts, query_counts = (
        Y[find_neighbors(X, k, rows, nominal)[0]].sum(axis=1) for rows in (None, queries)
    )
    posteriors = np.empty(query_counts.shape)
    for (i, label), count in np.ndenumerate(query_counts):
        joint = []
        for rows in (Y[:, label] == 0, Y[:, label] == 1):
            likelihood = (s + np.sum(train_counts[rows, label] == count)) / (s * (k + 1) + rows.sum())
            joint.append((s + rows.sum()) / (2 * s + len(Y)) * likelihood)
        posteriors[i, label] = joint[1] / sum(joint)
    return posteriors


def normalize_rows(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300)


def fit_mddm(X, Y, count, mu=0.5):
    """The leading eigenvalues, and their directions as columns."""
    X = X - X.mean(axis=0)
    values, vectors = eigh(X.T @ Y @ Y.T @ X, mu * X.T @ X + (1 - mu) * np.eye(X.shape[1]))
    return values[::-1][:count], vectors[:, ::-1][:, :count]


def apply_soft_threshold(W, amount):
    return np.sign(W) * np.maximum(np.abs(W) - amount, 0)


def fit_llsf(X, Y, alpha=2**-5, beta=2**-3, gamma=0.1, steps=100):
    """W. Like the authors' program, it forms X'X and X'Y once."""
    X = normalize_rows(X)
    XX, XY, R = X.T @ X, X.T @ Y, 1 - normalize_rows(Y.T) @ normalize_rows(Y.T).T
    W = old_W = np.linalg.solve(XX + gamma * np.eye(len(XX)), XY)
    lipschitz = np.sqrt(2 * np.linalg.norm(XX, 2) ** 2 + 2 * np.linalg.norm(alpha * R, 2) ** 2)
    b = old_b = 1
    for _ in range(steps):
        G = W + (old_b - 1) / b * (W - old_W)
        old_W, W = W, apply_soft_threshold(G - (XX @ G - XY + alpha * G @ R) / lipschitz, beta / lipschitz)
        old_b, b = b, (1 + np.sqrt(4 * b**2 + 1)) / 2
    return W


def fit_lsml(X, Y, l1=100.0, l2=1e-3, l3=1e-5, l4=1e-5, gamma=1.0, steps=100):
    """W, by steps on C and W in turn."""
    X = normalize_rows(X)
    XX, XY, YY = X.T @ X, X.T @ Y, Y.T @ Y
    W = old_W = np.linalg.solve(XX + gamma * np.eye(len(XX)), XY)
    C = old_C = np.eye(len(YY))
    curvature_W, curvature_C = np.linalg.norm(XX, 2), (1 + l1) * np.linalg.norm(YY, 2)
    b = old_b = 1
    for _ in range(steps):
        G = C + (old_b - 1) / b * (C - old_C)
        weight_distances = ((W[:, :, None] - W[:, None, :]) ** 2).sum(axis=0)
        gradient = YY @ G - XY.T @ W + l1 * (YY @ G - YY) + l4 / 2 * weight_distances
        old_C, C = C, np.maximum(apply_soft_threshold(G - gradient / curvature_C, l2 / curvature_C), 0)
        L = np.diag((C + C.T).sum(axis=1) / 2) - (C + C.T) / 2
        lipschitz = curvature_W + 4 * l4 * L.diagonal().max()
        G = W + (old_b - 1) / b * (W - old_W)
        old_W, W = W, apply_soft_threshold(G - (XX @ G - XY @ C + 2 * l4 * G @ L) / lipschitz, l3 / lipschitz)
        old_b, b = b, (1 + np.sqrt(4 * b**2 + 1)) / 2
    return W


def fit_glocal(X, Y, n_groups=3, k=20, l2=0.125, l3=1e-3, l4=1e-3, steps=50, seed=0):
    """WU', with V and F built row by row. The start and the steps are those that GLOCAL documents."""
    random, Y, k = np.random.RandomState(seed), 2.0 * Y - 1, min(k, Y.shape[1])
    groups = KMeans(n_groups, n_init=1, random_state=random).fit_predict(csr_matrix(X))
    # Both penalties of a group weigh the squared rows of F Z_g.
    weights = [(l3 * np.mean(groups == g) + l4 * (groups == g))[:, None] for g in range(n_groups)]
    inverse = np.linalg.inv(X.T @ X + l2 * np.eye(X.shape[1]))
    squares, directions = np.linalg.eigh(Y.T @ Y)
    U = directions[:, ::-1][:, :k] * squares[::-1][:k] ** 0.25
    W = inverse @ X.T @ Y @ U / np.sqrt(squares[::-1][:k])
    Z = [normalize_rows(random.standard_normal(U.shape)) for _ in weights]

    def compute_penalty_gradient(F):
        return sum(w * F @ z @ z.T for w, z in zip(weights, Z))

    def run_conjugate_gradient(point, gradient, precondition):
        direction, previous = 0, 1
        for _ in range(2):
            slope = gradient(point)
            size = np.vdot(slope, precondition(slope))
            direction, previous = size / previous * direction - precondition(slope), size
            point = point + size / np.vdot(direction, gradient(point + direction) - slope) * direction
        return point

    def run_iteration(U, W):
        F = X @ W @ U.T
        for g, w in enumerate(weights):
            covariance = F.T @ (w * F)
            for _ in range(10):
                Z[g] = normalize_rows(Z[g] - covariance @ Z[g] / (1.01 * np.linalg.norm(covariance)))
        V = (Y @ U + X @ W) @ np.linalg.inv(U.T @ U + (1 + l2) * np.eye(k))

        def compute_W_gradient(W):
            XW = X @ W
            return X.T @ (XW - V + compute_penalty_gradient(XW @ U.T) @ U) + l2 * W

        W = run_conjugate_gradient(W, compute_W_gradient, lambda M: inverse @ M)
        XW, small_inverse = X @ W, np.linalg.inv(V.T @ V + l2 * np.eye(k))

        def compute_U_gradient(U):
            return (V @ U.T - Y).T @ V + compute_penalty_gradient(XW @ U.T).T @ XW + l2 * U

        return run_conjugate_gradient(U, compute_U_gradient, lambda M: M @ small_inverse), W

    for _ in range(steps):
        U, W = run_iteration(U, W)
    return W @ U.T


def fit_mcls(X, Y, k=5):
    """MCLS's scores with dense graphs and a general solver, on rows in general position."""
    n = len(X)
    neighbors = find_neighbors(X, k)[0]
    residual_matrix, adjacency = np.eye(n), np.zeros((n, n))
    for i, rows in enumerate(neighbors):
        offsets = X[rows] - X[i]
        weights = np.linalg.solve(offsets @ offsets.T, np.ones(k))
        residual_matrix[i, rows] -= weights / weights.sum()
        adjacency[i, rows] = adjacency[rows, i] = 1
    U = np.column_stack(
        [
            y * lsq_linear(residual_matrix * y, np.zeros(n), (1, np.inf), "bvls", 1e-14).x
            for y in 2.0 * Y.T - 1
        ]
    )

    def build_adaptive_graph(points):
        rows, d = find_neighbors(points, k + 1)
        graph = np.zeros((n, n))
        np.put_along_axis(graph, rows, (d[:, -1:] - d) / (d[:, -1:] - d).sum(axis=1, keepdims=True), axis=1)
        return (graph + graph.T) / 2

    W = build_adaptive_graph(X) * build_adaptive_graph(normalize_rows(U))
    D = np.diag(W.sum(axis=1))
    must, cannot = (np.diag(graph.sum(axis=1)) - graph for graph in (adjacency, 1 - adjacency))
    scores = []
    for f, g in zip(X.T, normalize_rows(X).T):
        g = g - (D @ g).sum() / D.sum()
        scores.append((g @ W @ g) / (g @ D @ g) * (f @ must @ f) / (f @ cannot @ f))
    return np.array(scores), U
