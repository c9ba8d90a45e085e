"""The KFCMI paper's eight claims, and the check of each."""

import numpy as np
import pandas as pd

from siftlab.reporting.formats import NumberFormat
from siftlab.reporting.table import find_row_best
from siftlab.studies.claims import Claim, ClaimOutcome, format_count
from siftlab.studies.fuzzy.aggregates import (
    ALL_FEATURES,
    BASELINES,
    CLASSIFIERS,
    KFCMI,
    get_accuracies,
    get_sigma_curves,
    get_subset_sizes,
)
from siftlab.studies.fuzzy.declaration import AUTHORS_PREFIX
from siftlab.studies.metric_display import SIZE_FORMAT, get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.verdicts import (
    Verdict,
    check_all_cases,
    check_at_least,
    combine_verdicts,
)

METHODS = [KFCMI, *BASELINES]
PUBLISHED_WINS = 29
PUBLISHED_CASES = 45
PLATEAU_DATASETS = ("arrhythmia", "ecoli", "libras")
PEAK_DATASETS = ("automobile", "credit-approval", "statlog-heart")

_CURVE_TOLERANCE = 0.1  # of the largest size
_NO_CURVES = ClaimOutcome(Verdict.NOT_TESTED, "KFCMI was not run over such a grid")
_ACCURACY_FORMAT = get_metric_display("accuracy").number_format


def _stack_accuracies(results: StudyResults, protocol: str, methods: list[str]) -> pd.DataFrame:
    """Return the accuracy by classifier and data set, where all `methods` have one."""
    tables = {name: get_accuracies(results, protocol, name, methods).dropna() for name in CLASSIFIERS}
    return pd.concat(tables, names=["classifier", "data set"])


def _check_win_count(results: StudyResults, protocol: str) -> ClaimOutcome:
    is_best = find_row_best(_stack_accuracies(results, protocol, METHODS))
    wins = is_best.sum()
    baseline_wins = ", ".join(f"{method} {wins[method]}" for method in BASELINES)
    verdict = check_at_least(wins[KFCMI] * PUBLISHED_CASES / len(is_best), PUBLISHED_WINS)
    measured = f"KFCMI is best in {format_count(is_best[KFCMI])}; {baseline_wins}"
    return ClaimOutcome(verdict, measured, is_best.add_suffix(" best"))


def _check_best_mean(results: StudyResults, protocol: str) -> ClaimOutcome:
    means = _stack_accuracies(results, protocol, METHODS).groupby(level=0, sort=False).mean()
    is_best = find_row_best(means)[KFCMI]
    clauses = []
    for classifier, row in means.iterrows():
        best_baseline = row.drop(KFCMI).idxmax()
        clauses.append(f"{classifier}: {row[KFCMI]:.2%} against {best_baseline}'s {row[best_baseline]:.2%}")
    evidence = means.add_suffix(" (%)").assign(**{"KFCMI best": is_best})
    return ClaimOutcome(check_all_cases(is_best), "; ".join(clauses), evidence, _ACCURACY_FORMAT)


def _check_against_all_features(results: StudyResults, protocol: str) -> ClaimOutcome:
    accuracies = _stack_accuracies(results, protocol, [KFCMI, ALL_FEATURES])
    is_not_below = find_row_best(accuracies)[KFCMI]
    evidence = accuracies.add_suffix(" (%)").assign(**{"at or above": is_not_below})
    measured = f"at or above all features in {format_count(is_not_below)}"
    return ClaimOutcome(check_all_cases(is_not_below), measured, evidence, _ACCURACY_FORMAT)


def _check_mean_sizes(results: StudyResults, protocol: str) -> ClaimOutcome:
    sizes = get_subset_sizes(results, protocol, METHODS).dropna().mean()
    is_smaller = [sizes[KFCMI] < sizes[method] for method in ("FIE", "FDMAR", "DNCFS")]
    is_larger = [sizes[KFCMI] > sizes[method] for method in ("FRFS", "FFRS")]
    measured = "mean size: " + ", ".join(
        f"{method} {size:.1f}" for method, size in sizes.sort_values().items()
    )
    return ClaimOutcome(
        check_all_cases(is_smaller + is_larger), measured, sizes.to_frame("mean size"), SIZE_FORMAT
    )


def _check_no_reduction(results: StudyResults, protocol: str) -> ClaimOutcome:
    sizes = get_subset_sizes(results, protocol, ["FIE", "FRFS", "FDMAR"])
    feature_counts = pd.Series([results.datasets[name].X.shape[1] for name in sizes.index], sizes.index)
    keeps_all = sizes.eq(feature_counts, axis=0)
    counts = ", ".join(f"{method} on {count}" for method, count in keeps_all.sum().items())
    measured = f"every feature kept by {counts} of {len(sizes)} sets"
    return ClaimOutcome(combine_verdicts(keeps_all.any()), measured, keeps_all.add_suffix(" keeps all"))


def _classify_size_curve(sizes: list[float]) -> str:
    """Return the shape of a curve of subset sizes over sigma."""
    peak = max(sizes)
    tolerance = _CURVE_TOLERANCE * peak
    if peak - sizes[0] <= tolerance:
        return "does not rise"
    if peak - sizes[-1] > tolerance:
        return "rises and falls"
    return "levels off" if sizes[-1] - sizes[int(0.8 * (len(sizes) - 1))] <= tolerance else "still rises"


def _check_size_curves(results: StudyResults, protocol: str) -> ClaimOutcome:
    curves = get_sigma_curves(results, protocol)
    if not curves:
        return _NO_CURVES
    curves = {name.removeprefix(AUTHORS_PREFIX): curve for name, curve in curves.items()}
    if missing := [name for name in PLATEAU_DATASETS + PEAK_DATASETS if name not in curves]:
        return ClaimOutcome(Verdict.NOT_TESTED, f"no results on {', '.join(missing)}")
    rows = {}
    for name in PLATEAU_DATASETS + PEAK_DATASETS:
        claimed_shape = "levels off" if name in PLATEAU_DATASETS else "rises and falls"
        for epsilon, curve in curves[name]["size"].groupby("epsilon"):
            sizes = curve.tolist()
            shape = _classify_size_curve(sizes)
            rows[name, f"{epsilon:g}"] = {
                "first size": sizes[0],
                "largest size": max(sizes),
                "last size": sizes[-1],
                "claimed": claimed_shape,
                "measured": shape,
                "true": shape == claimed_shape,
            }
    evidence = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["data set", "epsilon"])
    plateaus = evidence.true[evidence.claimed == "levels off"]
    peaks = evidence.true[evidence.claimed == "rises and falls"]
    verdict = combine_verdicts([check_all_cases(plateaus), check_all_cases(peaks)])
    measured = f"{format_count(plateaus)} curves level off; {format_count(peaks)} rise and fall"
    return ClaimOutcome(verdict, measured, evidence, SIZE_FORMAT)


def _check_epsilon_monotonicity(results: StudyResults, protocol: str) -> ClaimOutcome:
    cases_by_dataset = {}
    for name, curves in get_sigma_curves(results, protocol).items():
        sizes = curves["size"].unstack("epsilon").to_numpy()  # columns by ascending epsilon
        cases_by_dataset[name] = (sizes[:, :-1] >= sizes[:, 1:]).ravel().tolist()
    all_cases = [case for cases in cases_by_dataset.values() for case in cases]
    if not all_cases:
        return _NO_CURVES
    counts = {
        name: {"values of sigma": len(cases), "true at": sum(cases)}
        for name, cases in cases_by_dataset.items()
    }
    evidence = pd.DataFrame.from_dict(counts, orient="index").rename_axis("data set")
    measured = f"true at {format_count(all_cases)} pairs of data set and sigma"
    return ClaimOutcome(check_all_cases(all_cases), measured, evidence)


def _check_accuracy_curves(results: StudyResults, protocol: str) -> ClaimOutcome:
    rows = {}
    for name, curves in get_sigma_curves(results, protocol).items():
        accuracies = curves[list(CLASSIFIERS)]
        n_best_sigmas = (accuracies == accuracies.max()).groupby("sigma").any().sum()
        correlations = accuracies.corr("spearman").fillna(0).to_numpy()  # a flat curve agrees with none
        mean_correlation = correlations[np.triu_indices(len(CLASSIFIERS), 1)].mean()
        rows[name] = {
            "best at several sigmas": 2 * (n_best_sigmas > 1).sum() > len(CLASSIFIERS),
            "mean correlation": mean_correlation,
            "curves agree": mean_correlation > 0.5,
        }
    if not rows:
        return _NO_CURVES
    evidence = pd.DataFrame.from_dict(rows, orient="index").rename_axis("data set")
    has_several, agrees = evidence["best at several sigmas"], evidence["curves agree"]
    verdict = combine_verdicts([has_several.mean() > 0.5, agrees.mean() > 0.5])
    measured = f"best at several sigmas on {format_count(has_several)} sets; curves agree on {agrees.sum()}"
    return ClaimOutcome(verdict, measured, evidence, NumberFormat(2))


_RECONSTRUCTED = "FFRS and DNCFS are reconstructions."
_INNER_MEANS = "Leak-free, the curves are means over the inner folds."
_ACCURACY_TABLES = ("table3", "table4", "table5")

CLAIMS = (
    Claim(
        1,
        "KFCMI is the most accurate selector in 29 of the 45 pairs of data set and classifier.",
        "KFCMI 29 of 45; FIE 2, FRFS 0, FDMAR 0, FFRS 8, DNCFS 8",
        _check_win_count,
        METHODS,
        basis=f"Decided by KFCMI's share of the pairs; a tie counts for each method. {_RECONSTRUCTED}",
        exhibits=_ACCURACY_TABLES,
        is_main=True,
    ),
    Claim(
        2,
        "KFCMI has the best mean accuracy under all three classifiers.",
        "best under all 3",
        _check_best_mean,
        METHODS,
        basis=_RECONSTRUCTED,
        exhibits=(*_ACCURACY_TABLES, "differences", "friedman"),
        is_main=True,
    ),
    Claim(
        3,
        "KFCMI never falls below the accuracy of all features.",
        "45 of 45 pairs",
        _check_against_all_features,
        [KFCMI, ALL_FEATURES],
        exhibits=_ACCURACY_TABLES,
        is_main=True,
    ),
    Claim(
        4,
        "KFCMI keeps fewer features on average than FIE, FDMAR and DNCFS, and more than FRFS and FFRS.",
        "FRFS 16.2, FFRS 21.1, KFCMI 22.5, DNCFS 23.9, FIE 24.1, FDMAR 33.1",
        _check_mean_sizes,
        METHODS,
        basis="The paper's sentence names DNCFS on both sides; its Table 2 shows that the second is FFRS. "
        f"Decided by the five comparisons. {_RECONSTRUCTED}",
        exhibits=["table2"],
    ),
    Claim(
        5,
        "FIE, FRFS and FDMAR keep every feature on some sets.",
        "each on some sets",
        _check_no_reduction,
        ["FIE", "FRFS", "FDMAR"],
        basis="Leak-free, a set counts if every fold keeps every feature.",
        exhibits=["table2"],
    ),
    Claim(
        6,
        "Subset size grows with sigma and levels off on arrhythmia, ecoli and libras; "
        "it rises and then falls on automobile, credit and heart.",
        "3 sets level off; 3 rise and fall",
        _check_size_curves,
        [KFCMI],
        basis="One curve for each set and epsilon. It falls if it ends over 10% below its peak, and "
        "otherwise levels off if the last fifth of the range adds at most 10% of the peak. "
        f"{_INNER_MEANS}",
        exhibits=["figure1"],
    ),
    Claim(
        7,
        "A smaller epsilon never gives fewer features.",
        "at every sigma",
        _check_epsilon_monotonicity,
        [KFCMI],
        basis=f"Epsilon is the stopping tolerance, so this follows from the algorithm. {_INNER_MEANS}",
        exhibits=["figure1"],
        apart="uninformative",
    ),
    Claim(
        8,
        "Most sets reach their best accuracy at several values of sigma, and the three classifiers' curves "
        "agree.",
        "on most sets",
        _check_accuracy_curves,
        [KFCMI],
        basis="A set counts if two classifiers peak at several sigmas, and agrees if the mean rank "
        f"correlation is above 0.5. {_INNER_MEANS} Such means seldom tie.",
        exhibits=["figure1"],
    ),
)
