"""The protocol of a benchmark, as a paragraph for a paper. Each sentence describes something that ran."""

from collections.abc import Iterator

from siftlab.core.encoding import is_nominal
from siftlab.core.tags import TargetType
from siftlab.core.text import join_words
from siftlab.studies.benchmark.aggregates import (
    PROTOCOL,
    compare_subject,
    get_display,
    get_imported_methods,
    get_metric_directions,
    get_score_table,
    get_subject,
    get_table_sizes,
    get_tested_scores,
    select_table_scores,
)
from siftlab.studies.benchmark.design import TARGET_AS_CLASSES
from siftlab.studies.benchmark.settings import describe_table_size
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.rank_tests import run_rank_test
from siftlab.studies.results import StudyResults
from siftlab.studies.sizes import NO_REQUESTED_SIZE, get_requested_sizes
from siftlab.studies.tasks import build_task
from siftlab.studies.verdicts import SIGNIFICANCE_LEVEL

_CLASSIFIER_DESCRIPTIONS = {
    "SVM": "an SVM (RBF kernel, C = 1)",
    "NB": "naive Bayes",
    "logistic": "logistic regression (C = 1)",
    "linear": "ridge regression",
    "forest": "a random forest (100 trees)",
    "boosting": "gradient-boosted trees",
    "ML-kNN": "ML-kNN (10 neighbours)",
}


def write_methods_text(results: StudyResults) -> str:
    results = results.filter_datasets(set(results.scores.dataset))
    parts = (_describe_splits, _describe_selection, _describe_scoring, _describe_tests)
    return " ".join(sentence for describe in parts for sentence in describe(results))


def _describe_splits(results: StudyResults) -> Iterator[str]:
    subject, rounds, datasets = get_subject(results), results.settings["rounds"], results.datasets
    baselines = [name for name in results.list_methods("compared", "control", "extra") if name != subject]
    yield (
        f"We compared {subject} with {join_words(baselines) or 'no other method'} on {join_words(datasets)}, "
        f"by {rounds} round{'s' if rounds > 1 else ''} of {results.scores.fold.max() + 1}-fold "
        f"cross-validation (seed {results.scores.seed.min()})."
    )
    tasks = {
        name: build_task(dataset, False, name in results.user_tables) for name, dataset in datasets.items()
    }
    stratified = [
        name
        for name, task in tasks.items()
        if task.target.target_type == TargetType.CLASSIFICATION and task.times is None
    ]
    if not stratified:
        yield "The methods shared the folds."
    else:
        scope = "" if len(stratified) == len(datasets) else f" in {join_words(stratified)}"
        yield f"The methods shared the folds, which were stratified by class{scope}."
    if grouped := [name for name, dataset in datasets.items() if dataset.groups is not None]:
        yield f"In {join_words(grouped)}, the rows of one group were kept in one fold."
    for name, task in tasks.items():
        if description := task.describe_dependence():
            yield f"In {name}, {description[0].lower()}{description[1:]}"
    if n_noise := results.settings["noise_features"]:
        yield f"We added {n_noise} noise columns to each data set, as row-permuted copies of its features."
    steps = ["min-max scaling", "feature selection"]
    imputations: set[str] = set()
    for dataset in datasets.values():
        incomplete_types = dataset.X.dtypes[dataset.X.isna().any()]
        imputations.update(
            "the most frequent category" if is_nominal(dtype) else "the median" for dtype in incomplete_types
        )
    if imputations:
        steps.insert(0, f"imputation (by {join_words(sorted(imputations), 'or')})")
    yield f"We fitted {join_words(steps)} on the training rows only."


def _describe_selection(results: StudyResults) -> Iterator[str]:
    settings, metric = results.settings, next(iter(get_metric_directions(results)))
    table_sizes = get_table_sizes(results)
    sizes = get_score_table(select_table_scores(results), metric, column="n_features")
    is_table_size = sizes.eq(sizes.index.map(table_sizes), axis=0) | sizes.isna()
    rows = results.get_score_rows(metric, PROTOCOL)
    curve_methods = rows.method[get_requested_sizes(rows, results.methods) != NO_REQUESTED_SIZE].unique()
    imported = get_imported_methods(results)
    computed = [name for name in sizes if imported.get(name) != "scores"]
    if sized := [name for name in computed if name in curve_methods or is_table_size[name].all()]:
        is_capped = (
            isinstance(settings["table_size"], int | None)
            and len(set(table_sizes.values()) | {settings["table_size"] or max(settings["sizes"])}) > 1
        )
        cap = ", or all of a data set that has fewer" if is_capped else ""
        yield f"In the tables, {join_words(sized)} kept {describe_table_size(settings)}{cap}."
    if len(curve_methods):
        yield f"The curves also show the sizes {join_words(settings['sizes'])}."
    if others := [f"{name} {sizes[name].mean():.1f}" for name in computed if name not in sized]:
        yield f"The other methods were not given that size; their mean sizes were {join_words(others)}."
    if tuned := [name for name in sizes if results.methods[name].n_points > 1]:
        yield (
            f"The parameters of {join_words(tuned)} were chosen by {settings['inner_folds']}-fold "
            f"cross-validation inside the training rows, by {get_metric_display(metric).name}."
        )
    for name in sizes:
        if (n_seeds := rows.seed[rows.method == name].nunique() // settings["rounds"]) > 1:
            yield f"{name} was averaged over {n_seeds} seeds."
    converted = results.get_score_rows(TARGET_AS_CLASSES, PROTOCOL)
    conversions = {
        TargetType.MULTILABEL: "each distinct label set as a class (the label powerset transformation)",
        TargetType.REGRESSION: "each quintile of the target as a class",
    }
    for target_type, conversion in conversions.items():
        names = [name for name, dataset in results.datasets.items() if dataset.target_type == target_type]
        if len(methods := converted.method[converted.dataset.isin(names)].unique()):
            yield f"{join_words(methods)}, which can only use classes, saw {conversion}."
    for name, kind in imported.items():
        if name in sizes and kind == "rankings":
            yield f"The rankings of {name} were computed outside siftlab, on the exported training rows."
        elif name in sizes:
            yield (
                f"The scores of {name} were taken from elsewhere, and may come from other folds and settings."
            )


def _describe_scoring(results: StudyResults) -> Iterator[str]:
    descriptions = []
    for name, rows in results.scores.groupby("classifier", sort=False):
        target_types = {results.datasets[dataset].target_type for dataset in rows.dataset.unique()}
        counts = sorted(
            {3 if target_type == TargetType.CLASSIFICATION else 5 for target_type in target_types}
        )
        knn_description = f"kNN ({join_words(counts, 'or')} neighbours)"
        descriptions.append(knn_description if name == "kNN" else _CLASSIFIER_DESCRIPTIONS.get(name, name))
    metrics = [get_metric_display(metric).name for metric in get_metric_directions(results)]
    yield (
        f"We trained {join_words(descriptions)} on the selected features, and scored the held-out rows by "
        f"{join_words(metrics)}; we report means over "
        f"folds{' and classifiers' if len(descriptions) > 1 else ''}."
    )
    if weighted := [name for name, dataset in results.datasets.items() if dataset.weights is not None]:
        yield f"In {join_words(weighted)}, the scores are weighted by the rows' weights."


def _describe_tests(all_results: StudyResults) -> Iterator[str]:
    results = select_table_scores(all_results)
    metrics = list(get_metric_directions(results))
    if not compare_subject(results, metrics[0]):
        return
    margins = [
        f"{get_display(results, metric).margin:g} in {get_metric_display(metric).name}" for metric in metrics
    ]
    yield (
        "On each data set we tested differences with the corrected resampled t-test (Nadeau and Bengio, "
        "2003)."
    )
    yield (
        "Across data sets, Wilcoxon's signed-rank test with Holm's correction decided whether "
        f"{get_subject(results)} differs from each other method (Demšar, 2006), at the {SIGNIFICANCE_LEVEL} "
        "level; we give the mean difference with its 95% t interval."
    )
    yield (
        "Where it found no difference, the Bayesian signed-rank test (Benavoli et al., 2017) assessed "
        f"practical equivalence, with a margin of {join_words(margins)}."
    )
    if run_rank_test(get_tested_scores(results, metrics[0])):
        yield "We also report Friedman's test of all methods, with Iman and Davenport's F statistic."
