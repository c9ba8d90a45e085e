"""What the published results contain: row identifiers, a failed baseline, and tuning on test rows."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from siftlab.core.style import COLUMN_WIDTH
from siftlab.reporting.figures import get_line_style
from siftlab.reporting.panels import add_legend
from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.studies.fuzzy.aggregates import (
    ALL_FEATURES,
    AUTHORS_FILES,
    CLASSIFIERS,
    DEFECTIVE_FRFS,
    KFCMI,
    NO_ID_SUFFIX,
    PAPER_DATASETS,
)
from siftlab.studies.fuzzy.declaration import AUTHORS_PREFIX
from siftlab.studies.fuzzy.published import load_published_cells
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults

_IDENTIFIER_DATASETS = ("glass", "wdbc", "wpbc")
_DIFFERENCE_FORMAT = get_metric_display("accuracy").number_format.as_signed()
_STEPS_NOTE = (
    "Mean accuracy difference on the paper's data sets. The last step also moves from the authors' files to "
    "the UCI originals, and from ten cross-validations to one."
)
_CONTROL_LABELS = {
    "Random": "the mean of random subsets of its size",
    "Random-tuned": "the best of as many random subsets",
    "MI-tuned": "a filter with its size tuned as often",
}


def _get_accuracy_series(results: StudyResults, protocol: str) -> pd.Series:
    """Return the mean accuracy by method, data set and classifier."""
    return (
        results.get_score_rows("accuracy", protocol).groupby(["method", "dataset", "classifier"]).value.mean()
    )


def _get_method_table(accuracies: pd.Series, method: str, datasets: list[str]) -> pd.DataFrame:
    """Return data sets, numbered from 0, by classifiers. A missing result is NaN."""
    index = pd.MultiIndex.from_product([[method], datasets, CLASSIFIERS])
    return pd.DataFrame(
        accuracies.reindex(index).to_numpy(float).reshape(len(datasets), -1), columns=CLASSIFIERS
    )


def _subtract_methods(accuracies: pd.Series, first: str, second: str, datasets: list[str]) -> pd.DataFrame:
    return _get_method_table(accuracies, first, datasets) - _get_method_table(accuracies, second, datasets)


def compute_steps(results: StudyResults) -> pd.DataFrame:
    """Return steps by classifiers: KFCMI minus all features, on the paper's sets that every step has."""
    cells = load_published_cells().query("classifier != ''")
    published = cells.set_index(["method", "dataset", "classifier"]).published / 100
    paper = _get_accuracy_series(results, "paper")
    files_without_id = [
        AUTHORS_PREFIX + name + (NO_ID_SUFFIX if name in _IDENTIFIER_DATASETS else "")
        for name in PAPER_DATASETS
    ]
    sources = {
        "published": (published, PAPER_DATASETS),
        "reproduced": (paper, AUTHORS_FILES),
        "without identifiers": (paper, files_without_id),
        "selection inside the folds": (_get_accuracy_series(results, "nested"), PAPER_DATASETS),
    }
    steps = {
        step: _subtract_methods(accuracies, KFCMI, ALL_FEATURES, list(datasets))
        for step, (accuracies, datasets) in sources.items()
    }
    is_complete = pd.concat(steps, axis=1).notna().all(axis=1)
    means = pd.DataFrame({step: table[is_complete].mean() for step, table in steps.items()}).T.dropna()
    return means.assign(**{"mean": means.mean(axis=1), "data sets": int(is_complete.sum())}).rename_axis(
        "step"
    )


def explain_difference(results: StudyResults) -> str:
    steps = compute_steps(results)
    if steps.empty:
        return ""
    published, reproduced, without_id, leak_free = map(_DIFFERENCE_FORMAT.format_number, steps["mean"])
    return (
        f"The paper selects and tunes on its test rows: on {steps['data sets'].iloc[0]} of its sets, the "
        f"difference from all features is {published} points as published, {reproduced} reproduced, "
        f"{without_id} without row identifiers, and {leak_free} with selection inside the folds."
    )


def build_explanation_tables(results: StudyResults) -> Iterator[Table]:
    steps = compute_steps(results)
    formats = dict.fromkeys([*CLASSIFIERS, "mean"], _DIFFERENCE_FORMAT)
    if not steps.empty:
        title = "KFCMI minus all features, from the published to the leak-free result: accuracy (points)"
        yield Table("steps", title, steps, formats, note=_STEPS_NOTE, protocol="both")
    causes = _compute_causes(results)
    if not causes.empty:
        note = (
            "The authors' glass, wdbc and wpbc files have the row identifier as a feature, and wpbc also the "
            "follow-up time; glass is sorted by class. The paper's FRFS selects one feature on the three "
            "files that have a constant column. Means are over the data sets named, or over the paper's."
        )
        title = "What the published results contain: accuracy (points)"
        yield Table("causes", title, causes, formats, note=note, protocol="both", headline=True)


def _compute_causes(results: StudyResults) -> pd.DataFrame:
    paper = _get_accuracy_series(results, "paper")
    differences = {}
    for name in _IDENTIFIER_DATASETS:
        with_id, without_id = (
            _get_method_table(paper, ALL_FEATURES, [AUTHORS_PREFIX + name + suffix])
            for suffix in ("", NO_ID_SUFFIX)
        )
        differences["paper", f"all features of {name}, with minus without the identifier"] = (
            with_id - without_id
        )
    repair = _subtract_methods(paper, "FRFS", DEFECTIVE_FRFS, list(AUTHORS_FILES))
    differences["paper", "FRFS without minus with its failure, where it failed"] = repair
    for protocol, label, datasets in (
        ("paper", "paper", AUTHORS_FILES),
        ("nested", "leak-free", PAPER_DATASETS),
    ):
        accuracies = _get_accuracy_series(results, protocol)
        for control, description in _CONTROL_LABELS.items():
            differences[label, f"KFCMI minus {description}"] = _subtract_methods(
                accuracies, KFCMI, control, list(datasets)
            )
    rows = {
        key: {**complete.mean(), "data sets": len(complete)}
        for key, table in differences.items()
        if len(complete := table.dropna())
    }
    causes = pd.DataFrame.from_dict(rows, orient="index")
    return causes.rename_axis(["evaluation", "difference"]) if rows else causes


def plot_steps(results: StudyResults) -> Iterator[Plot]:
    steps = compute_steps(results)
    if steps.empty:
        return
    figure = Figure(figsize=(COLUMN_WIDTH, 2.4), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="0.3", linewidth=0.8)
    for index, classifier in enumerate(CLASSIFIERS):
        axes.plot(100 * steps[classifier].to_numpy(), label=classifier, **get_line_style(index))
    axes.set_xticks(
        range(len(steps)), ["published", "reproduced", "without\nidentifiers", "selection\ninside folds"]
    )
    axes.set(ylabel="KFCMI minus all features (points)", xlim=(-0.4, len(steps) - 0.6))
    add_legend(figure)
    title = "From the published advantage to the leak-free one"
    yield Plot("steps_plot", title, figure, "both", _STEPS_NOTE, headline=True)
