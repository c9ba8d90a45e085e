import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from siftlab.core.encoding import encode_table
from siftlab.core.errors import InputError
from siftlab.data import load
from siftlab.multilabel import ADNR, ANRS, SFSCI
from siftlab.multilabel._kernels.neighborhood import distances, index, search
from siftlab.multilabel._kernels.neighborhood.columns import StandardizedColumn
from siftlab.multilabel._kernels.neighborhood.dependency import DependencyEngine
from siftlab.multilabel._kernels.neighborhood.rules import DENSITY, FIXED, GAP, NeighborhoodRule
from tests.oracles.streaming import compute_label_dependencies, compute_squared_distances, select_streaming

METHODS = [ADNR, ANRS, SFSCI]
RULES = {
    "density": NeighborhoodRule(DENSITY),
    "gap": NeighborhoodRule(GAP),
    "fixed": NeighborhoodRule(FIXED, 7, is_strict=True),
    "knn": NeighborhoodRule(FIXED, 7),
}


@pytest.fixture(autouse=True)
def neighbor_lists_on_small_tables(monkeypatch):
    monkeypatch.setattr(search, "MIN_LIST_ROWS", 0)


def make_degenerate_data(seed, n=None, width=14):
    """Return a table with ties, zeros, outliers, duplicate rows and duplicate columns."""
    random = np.random.default_rng(seed)
    n = n or int(random.integers(2, 70))
    X = [
        random.integers(3, size=(n, width)) / 10,
        random.random((n, width)) < 0.08,
        random.random((n, width)) * (random.random((n, width)) < 0.2),
        random.normal(size=(n, width)),
        random.lognormal(sigma=3, size=(n, width)),
    ][seed % 5].astype(float)
    X[:, 3], X[:, 4], X[-1] = X[:, 1], 1.0, X[n // 2]
    return X, (random.random((n, 70 if seed % 7 == 0 else 3)) < 0.3 + 0.4 * (X[:, 5:6] > 0)).astype(np.uint8)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(10))
def test_dependency_matches_oracle_after_additions_and_removals(rule, seed):
    X, Y = make_degenerate_data(seed, n=300, width=24)
    engine, selected_distances = DependencyEngine(Y, RULES[rule]), []
    for c, values in enumerate(X.T):
        nominal = seed == 5 and c % 2 == 0
        if (column := StandardizedColumn.from_values(values, nominal)) is None:
            continue
        selected_distances.append(compute_squared_distances(values, nominal))
        np.testing.assert_allclose(
            engine.evaluate_alone(column),
            compute_label_dependencies(selected_distances[-1], Y, rule),
            atol=1e-12,
        )
        engine.accept_addition(engine.evaluate_addition(column))
        if c % 5 == 2 and len(selected_distances) > 2:
            engine.restore_result(engine.evaluate_removal(1))
            del selected_distances[1]
        expected = compute_label_dependencies(sum(selected_distances), Y, rule).mean()
        assert engine.current.dependency == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("rule", RULES)
def test_neighborhood_includes_chain_of_near_ties(rule):
    # Seen from the first row, each of the next twelve is within 1e-9 of the one before, but not of them all.
    values = np.concatenate([[0], 1 + 7e-10 * np.arange(12), 3 + np.arange(8)])
    Y = (np.arange(len(values))[:, None] % [2, 3] == 0).astype(np.uint8)
    engine, column = DependencyEngine(Y, RULES[rule]), StandardizedColumn.from_values(values, False)
    result, expected = (
        engine.evaluate_addition(column),
        compute_label_dependencies(compute_squared_distances(values), Y, rule),
    )
    assert result.neighborhoods["size"][0] == 12
    assert result.dependency == pytest.approx(expected.mean(), abs=1e-12)
    np.testing.assert_allclose(engine.evaluate_alone(column), expected, atol=1e-12)


def make_large_data(shape, seed, n=700, width=30):
    """Return enough rows to exhaust neighbor lists, fill histogram bins and form large neighborhoods."""
    random = np.random.default_rng(seed)
    X = {
        "normal": random.normal(size=(n, width)),
        "heavy": random.lognormal(sigma=3, size=(n, width)),
        "lattice": random.integers(4, size=(n, width)),
        "words": random.random((n, width)) * (random.random((n, width)) < 0.06),
        "flags": random.random((n, width)) < 0.05,
        "clusters": random.normal(size=(n, width)) * 1e-7 + random.normal(size=(5, width))[np.arange(n) % 5],
    }[shape].astype(float)
    return X, (random.random((n, 40)) < 0.3 + 0.4 * (X[:, 5:6] > 0)).astype(np.uint8)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("shape", ["normal", "heavy", "lattice", "words", "flags", "clusters"])
def test_dependency_matches_oracle_for_accepted_and_rejected_columns(rule, shape, monkeypatch):
    monkeypatch.setattr(index, "DISTANCES_PER_BATCH", 100_000)
    X, Y = make_large_data(shape, seed=len(rule))
    engine, selected_distances = DependencyEngine(Y, RULES[rule]), []

    def check_result(result, parts):
        assert result.dependency == pytest.approx(
            compute_label_dependencies(sum(parts), Y, rule).mean(), abs=1e-12
        )
        return result

    for c, values in enumerate(X.T):
        column, column_distances = (
            StandardizedColumn.from_values(values, False),
            compute_squared_distances(values),
        )
        result = check_result(engine.evaluate_addition(column), [*selected_distances, column_distances])
        if c % 3 != 2:
            engine.accept_addition(result)
            selected_distances.append(column_distances)
        if c % 10 == 9:
            np.testing.assert_allclose(
                engine.evaluate_alone(column),
                compute_label_dependencies(column_distances, Y, rule),
                atol=1e-12,
            )
            result = check_result(engine.evaluate_removal(2), selected_distances[:2] + selected_distances[3:])
        if c == 19:
            engine.restore_result(result)
            del selected_distances[2]


def make_random_column(random, n):
    used = random.random(n) < random.choice([0.02, 0.1, 0.45, 1])
    kinds = random.integers(1, 4, size=n), np.ones(n), random.random(n), random.normal(size=n)
    return kinds[random.integers(4)] * used.astype(float)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(8))
def test_dependency_matches_oracle_with_small_caches(rule, seed, monkeypatch):
    random = np.random.default_rng(seed)
    n = int(random.integers(100, 300))
    monkeypatch.setattr(index, "MAX_LIST_ENTRIES", 40 * n if seed % 2 else n * n)
    monkeypatch.setattr(search, "LIST_MARGIN", 4 if seed % 3 else 48)
    monkeypatch.setattr(distances, "MAX_CACHED_DISTANCES", n * n // 2)
    source_rows, Y = (
        np.append(random.integers(n, size=n // 6), np.arange(n // 6, n)),
        random.random((n, 5)) < 0.4,
    )
    engine, selected_distances = DependencyEngine(Y.astype(np.uint8), RULES[rule]), []
    for _ in range(25):
        values = make_random_column(random, n)[source_rows]
        nominal = len(set(values)) < 5 and random.random() < 0.5
        if len(selected_distances) > 1 and random.random() < 0.3:
            position = int(random.integers(len(selected_distances)))
            result, parts, accept = (
                engine.evaluate_removal(position),
                selected_distances[:position] + selected_distances[position + 1 :],
                engine.restore_result,
            )
        elif (column := StandardizedColumn.from_values(values, nominal)) is not None:
            result, parts, accept = (
                engine.evaluate_addition(column),
                [*selected_distances, compute_squared_distances(values, nominal)],
                engine.accept_addition,
            )
        else:
            continue
        assert result.dependency == pytest.approx(
            compute_label_dependencies(sum(parts), Y, rule).mean(), abs=1e-12
        )
        if random.random() < 0.6:
            accept(result)
            selected_distances = parts


@pytest.mark.parametrize("excess", [-1e-5, -1e-8, 1e-8, 1e-5])
def test_density_boundary_below_float32_resolution(excess):
    # Seen from the first row, 200 rows thin out just too slowly to stop, and the next is at the threshold.
    near = np.arange(1, 201) ** 0.9
    values = np.concatenate([[0], near, near[-1] * 201 / 200 * (1 + excess) + np.arange(100) / 10])
    Y = (np.arange(301) > 200)[:, None].astype(np.uint8)
    result = DependencyEngine(Y, RULES["density"]).evaluate_addition(
        StandardizedColumn.from_values(values, False)
    )
    assert result.neighborhoods["size"][0] == (200 if excess > 0 else 300)


def test_gap_threshold_updates_when_farthest_row_approaches():
    # The last two rows differ only in the sparse column, which makes the very last the farthest from all.
    for seed in range(10):
        random = np.random.default_rng(seed)
        dense = np.append(random.normal(size=58), [4.0, 4.0])
        rare = np.append(np.zeros(58), [0.001, 1.0])
        Y = random.integers(2, size=(60, 3), dtype=np.uint8)
        engine = DependencyEngine(Y, RULES["gap"])
        for values in (dense, rare):
            engine.accept_addition(engine.evaluate_addition(StandardizedColumn.from_values(values, False)))
        expected = compute_label_dependencies(compute_squared_distances(dense), Y, "gap").mean()
        assert engine.evaluate_removal(1).dependency == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("seed", [0, 12, 34])
def test_gap_removal_accounts_for_later_columns(seed):
    X, Y = make_large_data("words", seed, n=400, width=16)
    engine, selected_distances = (
        DependencyEngine(Y, RULES["gap"]),
        [compute_squared_distances(values) for values in X.T],
    )
    for values in X.T:
        engine.accept_addition(engine.evaluate_addition(StandardizedColumn.from_values(values, False)))
    for position in range(len(selected_distances)):
        expected = compute_label_dependencies(
            sum(selected_distances[:position] + selected_distances[position + 1 :]), Y, "gap"
        ).mean()
        assert engine.evaluate_removal(position).dependency == pytest.approx(expected, abs=1e-12)


def test_sfsci_stream_resumes_after_pickling():
    X, Y = make_large_data("normal", 0)
    model = SFSCI().start(Y)
    for column in X.T[:15]:
        model.push(column)
    saved = pickle.dumps(model)
    assert len(saved) < 2 * X.nbytes
    model = pickle.loads(saved)
    for column in X.T[15:]:
        model.push(column)
    assert model.dependency_ == SFSCI().fit(X, Y).dependency_


def test_evaluate_alone_stops_early_above_threshold():
    X, Y = make_degenerate_data(3, n=200)
    engine, column = DependencyEngine(Y, RULES["gap"]), StandardizedColumn.from_values(X[:, 0], False)
    full_dependency = engine.evaluate_alone(column).mean()
    assert (
        full_dependency / 2
        < engine.evaluate_alone(column, threshold=full_dependency / 2).mean()
        < full_dependency
    )
    assert engine.evaluate_alone(column, threshold=full_dependency).mean() == full_dependency


@pytest.mark.parametrize(
    "model",
    [
        ADNR(),
        ADNR("unguarded"),
        ADNR("nonpositive", random_state=3),
        ADNR("parent"),
        ADNR("literal"),
        ADNR("none"),
        ADNR(n_neighbors=3),
        ANRS(),
        SFSCI(),
        SFSCI(reading="abstract"),
    ],
    ids=repr,
)
def test_streaming_selectors_match_oracle(model, monkeypatch):
    settings = {name: value for name, value in model.get_params().items() if name not in ("k", "tolerance")}
    for seed in range(40):
        monkeypatch.setattr(distances, "MAX_SPARSE_OPERATIONS", 6 * (seed % 2))
        monkeypatch.setattr(search, "MIN_LIST_ROWS", 300 * (seed % 3 == 0))
        X, Y = make_degenerate_data(seed)
        expected, value = select_streaming(type(model).__name__, X, Y, **settings)
        assert list(model.fit(X, Y).selected_) == expected, seed
        assert model.dependency_ == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_streaming_selectors_match_oracle_on_nominal_columns(method):
    for seed in range(0, 50, 5):
        X, Y = make_degenerate_data(seed)
        frame = pd.DataFrame(X).astype(dict.fromkeys(range(0, 14, 2), "category"))
        assert (
            list(method().fit(frame, Y).selected_)
            == select_streaming(method.__name__, X, Y, range(0, 14, 2))[0]
        )


def test_streaming_selectors_match_reference_selections(reference, mirror):
    for case in reference["selections"]:
        X, Y = load(case["dataset"])
        rows = slice(case["rows"])
        model = {m.__name__: m for m in METHODS}[case["method"]]()
        model.fit(encode_table(X).values[rows, : case["columns"]], Y[rows])
        assert list(model.selected_) == case["selected"]
        assert model.dependency_ == pytest.approx(case["dependency"], abs=1e-11)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(5))
def test_streaming_selectors_are_invariant_to_row_order_format_and_cache_size(method, seed, monkeypatch):
    X, Y = make_degenerate_data(seed, n=150)
    expected = list(method().fit(X, Y).selected_)
    order = np.random.default_rng(seed).permutation(len(X))
    assert list(method().fit(X[order], Y[order]).selected_) == expected
    assert list(method().fit(sparse.csr_matrix(X), sparse.csr_array(Y)).selected_) == expected
    monkeypatch.setattr(distances, "MAX_CACHED_DISTANCES", 150 * 40)
    assert list(method().fit(X, Y).selected_) == expected


@pytest.mark.parametrize("method", METHODS)
def test_push_equals_fit_and_reports_decisions(method):
    X, Y = make_degenerate_data(1, n=40)
    model, names = method().start(Y), []
    for c, column in enumerate(X.T):
        decision = model.push(column, name=f"c{c}")
        names = [name for name in names if name not in decision.dropped] + [f"c{c}"] * decision.kept
        assert names == model.selected_names_
        assert (decision.reason == "constant") == (np.ptp(column) == 0)
        model = pickle.loads(pickle.dumps(model))
    fitted = method().fit(X, Y)
    assert decision.dependency == fitted.dependency_
    np.testing.assert_array_equal(model.transform(X), fitted.transform(X))


def test_push_accepts_series_lists_and_sparse_columns(planted):
    X, Y = planted
    frame = pd.DataFrame(X).add_prefix("c")
    model = SFSCI().fit(frame.iloc[:, :9], Y)
    assert model.push(frame["c9"]).name == "c9"
    model.push(X[:, 10].tolist(), "c10")
    model.push(sparse.csc_array(X[:, [11]]), "c11")
    assert list(model.get_feature_names_out()) == list(SFSCI().fit(frame, Y).get_feature_names_out())


def test_adnr_imputes_most_frequent_value():
    X, Y = make_degenerate_data(2, n=80)
    incomplete = np.where((X == 0) & (np.arange(80) % 9 == 0)[:, None], np.nan, X)
    assert ADNR().fit(incomplete, Y).dependency_ == ADNR().fit(X, Y).dependency_


def test_sfsci_memory_is_constant_over_20000_columns():
    random = np.random.default_rng(0)
    Y = random.integers(2, size=(30, 2))
    model = SFSCI(k=3).start(Y)
    model.push(Y @ [1.0, 2.0])
    columns = (random.random(30) for _ in range(20_000))
    size = len(pickle.dumps(model))
    for count, column in enumerate(columns):
        if count == 19_000:
            tracemalloc.start()
        model.push(column)
    grown = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert model.n_features_in_ == 20_001
    assert len(pickle.dumps(model)) < size + 100
    assert grown < 1000 * column.nbytes / 2


@pytest.mark.parametrize("redundancy", ["guarded", "literal", "nonpositive", "none"])
def test_adnr_step_counts_match_decisions(redundancy):
    X, Y = make_degenerate_data(1, n=40, width=30)
    model = ADNR(redundancy).start(Y)
    decisions = [model.push(column) for column in X.T]
    counts = model.step_counts_
    assert (counts["seen"], counts["constant"]) == (30, (np.ptp(X, axis=0) == 0).sum())
    assert counts["discarded"] == sum(decision.reason.startswith("weaker") for decision in decisions)
    n_changes = sum(decision.kept or bool(decision.dropped) for decision in decisions)
    assert counts["added"] + counts["redundancy_changes"] == n_changes
    assert sum(decision.kept for decision in decisions) - counts["pruned"] == len(model.selected_)
    assert (counts["redundancy_checks"] == 0) == (redundancy == "none")


def test_streaming_parameter_changes_selection():
    X, Y = make_degenerate_data(3, n=80, width=30)

    def count_selections(*models):
        return len({tuple(model.fit(X, Y).selected_) for model in models})

    assert count_selections(ADNR(), ADNR("unguarded"), ADNR("nonpositive"), ADNR("parent")) == 4
    assert count_selections(ADNR("parent"), ADNR("parent", tolerance=0.001)) == 2
    assert count_selections(ADNR("unguarded"), ADNR("unguarded", tolerance=0.001)) == 2
    assert count_selections(*(ADNR("nonpositive", random_state=seed) for seed in range(9))) > 1
    assert count_selections(SFSCI(), SFSCI(k=2), SFSCI(reading="abstract")) == 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda Y: ADNR().push(Y[:, 0]), "start"),
        (lambda Y: ADNR().start(Y).push([1, 2]), r"shape \(200,\)"),
        (lambda Y: ADNR().start(Y).push(np.full(200, np.inf)), "infinity"),
        (lambda Y: ADNR("loose").start(Y), "redundancy"),
        (lambda Y: SFSCI(reading="loose").start(Y), "reading"),
        (lambda Y: SFSCI(k=0).start(Y), "k must be"),
        (lambda Y: ANRS().start(Y[:1]), "at least 2 rows"),
        (lambda Y: ANRS().start(np.tile(Y, (300, 1))), "at most 50,000 rows"),
    ],
)
def test_streaming_selectors_reject_invalid_input(call, message, planted):
    with pytest.raises(InputError, match=message):
        call(planted[1])


@pytest.mark.parametrize("method", METHODS)
def test_streaming_selectors_reject_overflowing_values(method):
    X, Y = make_degenerate_data(3, n=30)
    X[:2, 2] = 1e308, -1e308
    for table in (X, sparse.csr_array(X), pd.DataFrame(X).add_prefix("x")):
        with pytest.raises(InputError, match=r"'x2' contains 1e\+308"):
            method().fit(table, Y)
    for column in (X[:, 2], list(X[:, 2]), pd.Series(X[:, 2]), sparse.csc_array(X[:, [2]])):
        with pytest.raises(InputError, match=r"'huge' contains 1e\+308"):
            method().start(Y).push(column, "huge")
