"""The paper's Tables 1 to 5, the rank tests that it lacks, and the two protocols compared."""

from collections.abc import Iterator

import pandas as pd

from siftlab.core.encoding import is_nominal
from siftlab.reporting.formats import INTEGER
from siftlab.reporting.table import Table, append_mean_row, find_row_best
from siftlab.studies.effect_exhibits import build_effect_table
from siftlab.studies.effects import compute_effects
from siftlab.studies.fuzzy.aggregates import (
    ALL_FEATURES,
    AUTHORS_FILES,
    CLASSIFIERS,
    KFCMI,
    PAPER_COLUMNS,
    compare_protocols,
    get_accuracies,
    get_accuracy_rows,
    get_paper_labels,
    get_subset_sizes,
    list_table_datasets,
    run_classifier_rank_test,
)
from siftlab.studies.fuzzy.explanation import build_explanation_tables
from siftlab.studies.fuzzy.published import build_published_tables
from siftlab.studies.metric_display import SIZE_FORMAT, get_metric_display
from siftlab.studies.rank_tests import build_rank_test_table
from siftlab.studies.results import StudyResults

_ACCURACY_FORMAT = get_metric_display("accuracy").number_format
_WITHOUT_CORE = "KFCMI-no-core"


def build_tables(results: StudyResults) -> Iterator[Table]:
    yield from build_published_tables(results)
    yield from build_explanation_tables(results)
    yield from _build_dataset_tables(results)
    selectors = [name for name in results.list_methods("compared", "extra") if name != _WITHOUT_CORE]
    columns = list(dict.fromkeys([*PAPER_COLUMNS, *selectors]))
    for protocol in results.list_scored_protocols():
        if get_subset_sizes(results, protocol, selectors).empty:
            continue
        yield _build_size_table(results, protocol, columns)
        for number, classifier in enumerate(CLASSIFIERS, 3):
            yield _build_accuracy_table(f"table{number}", results, protocol, classifier, columns)
        tests = {name: run_classifier_rank_test(results, protocol, name) for name in CLASSIFIERS}
        yield build_rank_test_table("friedman", "Friedman's test of accuracy", tests, "classifier", protocol)
    accuracies = compare_protocols(results)
    if not accuracies.empty:
        yield _build_protocol_table(results, accuracies)
    if effects := compute_effects(results, KFCMI, "accuracy", True, baselines=[_WITHOUT_CORE]):
        sizes = get_subset_sizes(results, "nested", [KFCMI, _WITHOUT_CORE]).dropna().mean()
        note = (
            f"The mean subset size is {sizes[KFCMI]:.1f} with the core and {sizes[_WITHOUT_CORE]:.1f} "
            "without."
        )
        title = "KFCMI minus KFCMI without its core: accuracy (points)"
        yield build_effect_table("ablation", title, effects, note, protocol="nested", headline=True)


def _build_dataset_tables(results: StudyResults) -> Iterator[Table]:
    """Table 1 lists the authors' files, with the other data sets in a second table; or else all data sets."""
    rows = {}
    for name in list_table_datasets(results):
        dataset = results.datasets[name]
        n_features = dataset.X.shape[1]
        n_nominal = sum(map(is_nominal, dataset.X.dtypes))
        rows[name] = {
            "rows": len(dataset.X),
            "features": n_features,
            "classes": dataset.y.nunique(),
            "type": "numeric" if n_nominal == 0 else "nominal" if n_nominal == n_features else "mixed",
            "nominal": n_nominal,
            "missing values": int(dataset.X.isna().sum().sum()),
        }
    values = pd.DataFrame.from_dict(rows, orient="index").rename_axis("data set")
    is_authors_file = values.index.isin(AUTHORS_FILES)
    if not is_authors_file.any():
        yield Table("table1", "The data sets", values)
        return
    yield Table("table1", "The data sets", _to_paper_labels(values.loc[is_authors_file, :"type"]))
    if not is_authors_file.all():
        yield Table("other_datasets", "The other data sets", values[~is_authors_file])


def _to_paper_labels(values: pd.DataFrame) -> pd.DataFrame:
    return values.rename(index=get_paper_labels(values.index))


def _build_size_table(results: StudyResults, protocol: str, columns: list[str]) -> Table:
    sizes = append_mean_row(_to_paper_labels(get_subset_sizes(results, protocol, columns)))
    return Table(
        "table2",
        "Number of features selected",
        sizes,
        SIZE_FORMAT,
        bold=find_row_best(sizes.drop(columns=ALL_FEATURES, errors="ignore"), higher_is_better=False),
        note="The mean over the three classifiers' subsets. The smallest is in bold.",
        protocol=protocol,
    )


def _build_accuracy_table(
    name: str, results: StudyResults, protocol: str, classifier: str, columns: list[str]
) -> Table:
    accuracies = append_mean_row(_to_paper_labels(get_accuracies(results, protocol, classifier, columns)))
    rows = get_accuracy_rows(results, protocol, classifier)
    n_repeats = results.settings.get("repeats", 1) if protocol == "paper" else 1
    n_splits = rows.fold.max() + 1
    is_repeated = 1 < n_repeats < n_splits
    units = rows.fold * n_repeats // n_splits if is_repeated else rows.fold
    unit_means = rows.assign(unit=units).groupby(["dataset", "method", "unit"]).value.mean()
    unit_name = f"{n_repeats} repeats of the cross-validation" if is_repeated else "folds"
    return Table(
        name,
        f"Accuracy (%) under {classifier}",
        accuracies,
        _ACCURACY_FORMAT,
        std=_to_paper_labels(unit_means.groupby(["dataset", "method"]).std().unstack()),
        bold=find_row_best(accuracies.drop(columns=ALL_FEATURES, errors="ignore")),
        note=f"Mean ± standard deviation over the {unit_name}. The best selector is in bold.",
        protocol=protocol,
    )


def _build_protocol_table(results: StudyResults, accuracies: pd.DataFrame) -> Table:
    values = accuracies.rename(columns={"paper": "optimistic", "nested": "leak-free"}).rename_axis("method")
    is_best = find_row_best(values.T).T
    values.insert(0, "grid points", [results.methods[method].n_points for method in values.index])
    values["optimism"] = values["optimistic"] - values["leak-free"]
    formats = dict.fromkeys(is_best, _ACCURACY_FORMAT)
    formats |= {"grid points": INTEGER, "optimism": _ACCURACY_FORMAT.as_signed()}
    note = (
        "Means over the three classifiers and the data sets run both ways, without identifiers. Optimism is "
        "what selecting on the test rows and reporting the best grid point add. The best of each protocol is "
        "in bold."
    )
    title = "Accuracy (%) under both protocols"
    return Table("protocols", title, values, formats, bold=is_best, note=note, protocol="both", headline=True)
