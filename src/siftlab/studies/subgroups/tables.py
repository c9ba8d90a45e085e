"""The paper's Tables 1 to 4, FSSD on all features, the ablations, and each rule set in words."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from siftlab.core.encoding import is_nominal
from siftlab.reporting.formats import PERCENT, NumberFormat
from siftlab.reporting.table import Table, find_row_best
from siftlab.studies.diagnostics import compute_stability
from siftlab.studies.effect_exhibits import build_effect_table
from siftlab.studies.effects import compute_effects, estimate_effects
from siftlab.studies.results import StudyResults
from siftlab.studies.subgroups.aggregates import (
    ABLATIONS,
    ADDITIONAL_DATASETS,
    FSSD_ALL,
    FSSD_PLUS,
    MCTS,
    TIE_TOLERANCE,
    get_full_data_rules,
    get_majority_features,
    list_rule_methods,
)
from siftlab.studies.subgroups.claims import WRACC_FORMAT
from siftlab.studies.subgroups.published import build_published_table
from siftlab.studies.subgroups.targets import COHORT, get_positive_mask

_COHORT_LINKS = {"cohort": "the cohort's flow chart", f"rules_{COHORT}": "the rules for NHANES"}


def build_tables(results: StudyResults) -> Iterator[Table]:
    paper_results = results.drop_datasets(ADDITIONAL_DATASETS)
    yield from build_published_table(results)
    yield _build_dataset_table("table1", "The data sets", paper_results)
    for build in (_build_wracc_table, _build_ppv_table, _build_feature_table, _build_prefix_table):
        for protocol in results.list_scored_protocols():
            yield from build(paper_results, protocol)
    if len(paper_results.datasets) < len(results.datasets):
        additional_results = results.filter_datasets(ADDITIONAL_DATASETS)
        yield _build_dataset_table("additional_datasets", "The additional data sets", additional_results)
    for protocol in results.list_scored_protocols():
        yield from _build_all_features_table(results, protocol)
    yield from _build_ablation_table(results)
    for name in results.datasets:
        yield from _build_rule_table(results, name)
    if COHORT in results.datasets and (steps := results.datasets[COHORT].exclusions):
        title = "NHANES: rows dropped and left at each step"
        yield Table("nhanes_exclusions", title, pd.DataFrame(steps).set_index("step"), related=_COHORT_LINKS)


def _to_frame(rows: dict[str, dict[str, Any]], index_name: str) -> pd.DataFrame:
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(index_name)


def _build_dataset_table(name: str, title: str, results: StudyResults) -> Table:
    rows = {}
    for dataset in results.datasets.values():
        n_nominal, is_positive = sum(map(is_nominal, dataset.X.dtypes)), get_positive_mask(dataset)
        rows[dataset.name] = {
            "rows": len(dataset.X),
            "nominal": n_nominal,
            "numeric": dataset.X.shape[1] - n_nominal,
            "target": str(dataset.positive),
            "positives": is_positive.sum(),
            "share": is_positive.mean(),
        }
    return Table(name, title, _to_frame(rows, "data set"), {"share": PERCENT})


def _build_wracc_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    wracc = results.get_mean_scores("wracc", protocol, methods=list_rule_methods(results))
    if wracc.empty:
        return
    seed_means = results.get_score_rows("wracc", protocol).groupby(["dataset", "method", "seed"]).value.mean()
    compared = [name for name in results.list_methods("compared") if name in wracc]
    note = "A randomized method shows the mean ± standard deviation over its seeds."
    if others := [name for name in wracc if name not in compared]:
        note += f" Outside the paper's comparison, and so never in bold: {', '.join(others)}."
    yield Table(
        "table2",
        "WRAcc of the rule set",
        wracc,
        WRACC_FORMAT,
        std=seed_means.groupby(["dataset", "method"]).std().unstack(),
        bold=find_row_best(wracc[compared]),
        note=note,
        protocol=protocol,
    )


def _build_prefix_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    prefix_wracc = results.get_mean_scores("wracc_best_first", protocol)
    if MCTS not in prefix_wracc:
        return
    wracc = results.get_mean_scores("wracc", protocol)
    values = pd.DataFrame({"all its rules": wracc[MCTS], "its best first rules": prefix_wracc[MCTS]}).dropna()
    note = (
        "MCTS4DM chooses each rule for its individual WRAcc, so later rules can lower that of the set. The "
        "paper scores them all. The second column scores the prefix of the rules with the best training "
        "WRAcc."
    )
    title = "MCTS4DM's WRAcc without its later rules"
    yield Table(
        "best_first", title, values, WRACC_FORMAT, bold=find_row_best(values), note=note, protocol=protocol
    )


def _build_all_features_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    wracc = results.get_mean_scores("wracc", protocol)
    if FSSD_ALL not in wracc:
        return
    optimal_shares = results.get_mean_scores("optimal", protocol).reindex_like(wracc)[FSSD_ALL]
    difference_label, optimal_label = f"minus {FSSD_PLUS}", "fits proved optimal at every step"
    rows = {}
    for name, row in wracc.dropna(subset=FSSD_ALL).iterrows():
        difference = row[FSSD_ALL] - row.get(FSSD_PLUS, float("nan"))
        is_behind = difference < -TIE_TOLERANCE
        rows[name] = {
            "features": results.datasets[name].X.shape[1],
            "WRAcc": row[FSSD_ALL],
            difference_label: difference,
            optimal_label: optimal_shares[name],
            "why lower": _explain_deficit(results, name, protocol, optimal_shares[name] == 1)
            if is_behind
            else None,
        }
    formats = {
        "WRAcc": WRACC_FORMAT,
        difference_label: WRACC_FORMAT.as_signed(),
        optimal_label: NumberFormat(0, scale=100, unit="%"),
    }
    values = _to_frame(rows, "data set").dropna(axis=1, how="all")
    yield Table("all_columns", "FSSD on all features", values, formats, protocol=protocol)


def _explain_deficit(results: StudyResults, dataset: str, protocol: str, is_optimal: bool) -> str:
    """Return why FSSD on all features scores below FSSD++, whose features are a subset."""
    rules = results.rules[(results.rules.dataset == dataset) & (results.rules.protocol == protocol)]
    training_wracc = rules.groupby(["method", "seed", "fold"])["gain"].sum().groupby("method").mean()
    on_all, on_subset = training_wracc.get(FSSD_ALL, 0.0), training_wracc.get(FSSD_PLUS, 0.0)
    if on_all >= on_subset - TIE_TOLERANCE:
        return f"overfitting: on the training rows it has {on_all:.4f} against {on_subset:.4f}"
    if not is_optimal:
        return "the work budget ran out before some step was proved optimal"
    first_gains = rules[rules.position == 1].groupby("method")["gain"].mean()
    return (
        f"greedy covering: each step is optimal, and the first gains {first_gains.get(FSSD_ALL, 0):.4f} "
        f"against {first_gains[FSSD_PLUS]:.4f}, but it leaves less for the later steps"
    )


def _build_ablation_table(results: StudyResults) -> Iterator[Table]:
    wracc_effects = compute_effects(results, FSSD_PLUS, "wracc", True, baselines=ABLATIONS)
    if not wracc_effects:
        return
    stability = compute_stability(results).filter([FSSD_PLUS, *ABLATIONS])
    effects = wracc_effects + estimate_effects(stability, FSSD_PLUS, "stability", True)
    note = (
        "The paper argues that combining two rankings selects better and more stably than either. Stability "
        "is Nogueira's index over the folds; it is undefined on a set whose features are all kept."
    )
    title = "Ablations: FSSD++ minus FSSD on each ranking alone"
    yield build_effect_table("ablation", title, effects, note, protocol="nested", headline=True)


def _get_cohort_features(results: StudyResults, protocol: str) -> dict[str, list[str]]:
    ratios = results.get_mean_scores("ppv_paper", protocol, methods=list_rule_methods(results))
    methods = [name for name in ratios if name != FSSD_ALL]
    return {method: get_majority_features(results, COHORT, method, protocol) for method in methods}


def _build_ppv_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    features = _get_cohort_features(results, protocol)
    if not features:
        return
    values = _to_frame(
        {method: {"features": ", ".join(names)} for method, names in features.items()}, "method"
    )
    for metric, label in {
        "coverage": "coverage",
        "ppv_paper": "PPV, the paper's ratio",
        "ppv": "PPV, true",
    }.items():
        values[label] = results.get_mean_scores(metric, protocol).reindex([COHORT]).loc[COHORT]
    note = (
        "Both ratios count the covered people with measured hearing loss. The paper divides by the number "
        "who report trouble hearing, so its ratio can exceed 1; the true PPV divides by the number covered. "
        "Loss is computed from the hearing thresholds, so the advantage of rules that use them is partly "
        "circular."
    )
    if protocol == "nested":
        note += " The features are those that more than half of the folds select."
    title = "NHANES: features and positive predictive value"
    yield Table("table3", title, values, NumberFormat(3), note=note, protocol=protocol, related=_COHORT_LINKS)


def _build_feature_table(results: StudyResults, protocol: str) -> Iterator[Table]:
    features = _get_cohort_features(results, protocol)
    if not features:
        return
    cohort, rows = results.datasets[COHORT], {}
    for name in cohort.X:
        if methods := [method for method, names in features.items() if name in names]:
            rows[name] = {
                "meaning": cohort.captions.get(name, name),
                "values": ", ".join(cohort.value_captions.get(name, {}).values())
                or cohort.units.get(name, ""),
                "selected by": ", ".join(methods),
            }
    title = "NHANES: what the features mean"
    yield Table("table4", title, _to_frame(rows, "feature"), protocol=protocol, related=_COHORT_LINKS)


def _build_rule_table(results: StudyResults, name: str) -> Iterator[Table]:
    dataset = results.datasets[name]
    if name == COHORT:
        unit, outcome = "people", "report trouble hearing"
    else:
        unit, outcome = "rows", f"have {dataset.y.name} = {dataset.positive}"
    rows = {}
    for method in list_rule_methods(results):
        for rule in get_full_data_rules(results, name, method).itertuples():
            rows[f"{method}, {rule.position}"] = {
                "what it says": f"Of the {rule.size:,} {unit} where {rule.words}, {rule.positives:,} "
                f"({rule.positives / rule.size:.0%}) {outcome}.",
                "gain": rule.gain,
                "proved optimal": bool(rule.optimal),
                "upper bound": rule.upper_bound,
            }
    if not rows:
        return
    note = (
        f"Of all {len(dataset.X):,} {unit}, {get_positive_mask(dataset).mean():.0%} {outcome}. These rules "
        "were found on all rows and are counted on them. The gain is what a rule adds to the WRAcc of those "
        "above it. A randomized method shows its first seed."
    )
    yield Table(
        f"rules_{name}",
        f"The rules for {name}",
        _to_frame(rows, "rule"),
        WRACC_FORMAT,
        note=note,
        protocol="paper",
        dataset=name,
        key_column="what it says",
        related={"cohort": _COHORT_LINKS["cohort"]} if name == COHORT else {},
    )
