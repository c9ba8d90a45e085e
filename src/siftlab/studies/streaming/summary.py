"""The streaming study's definition for the report."""

from siftlab.metrics.multilabel import HIGHER_IS_BETTER
from siftlab.studies.results import StudyResults
from siftlab.studies.streaming.aggregates import (
    ADDITIONAL_DATASETS,
    PAPER_DATASETS,
    select_interpretations,
    sum_step_counts,
)
from siftlab.studies.streaming.claims import CLAIMS, get_overall_ranks
from siftlab.studies.streaming.figures import build_figures
from siftlab.studies.streaming.tables import build_tables
from siftlab.studies.study import Study


def _describe_rank(results: StudyResults) -> str:
    paper_results = results.filter_datasets(PAPER_DATASETS).filter_methods(CLAIMS[0].methods)
    ranks = get_overall_ranks(paper_results, "nested").Overall
    position = 1 + int((ranks < ranks["ADNR"]).sum())
    ordinal = ("first", "second", "third", "fourth", "fifth", "sixth")[position - 1]
    return f"it ranks {ordinal} of six, where the paper's ADNR ranks first"


def _explain_difference(results: StudyResults) -> str:
    results = select_interpretations(results, "holdout")
    counts = sum_step_counts(results, "holdout")
    if "ADNR" not in counts.index:
        return ""
    return (
        "The difference from the paper may lie in its redundancy step, which the text leaves open, and which "
        f"in our reconstruction changed the selection for {counts.redundancy_changes['ADNR']:,} of "
        f"{counts.seen['ADNR']:,} arriving features on {len(results.datasets)} data sets."
    )


STUDY = Study(
    title="Streaming multi-label selection (ADNR)",
    citation="Zhang Haixiang, Li Peipei and Hu Xuegang, on multi-label online streaming feature selection "
    "with an adaptive density neighbourhood (in Chinese)",
    protocols={
        "nested": "Cross-validation, with scaling and selection inside each fold. The paper states no "
        "protocol.",
        "holdout": "Each set's predefined split, or a seeded two thirds for training. It does not leak "
        "either.",
    },
    subject="ADNR",
    metrics=HIGHER_IS_BETTER,
    main_baseline="All",
    baseline_labels={"All": "all features", "Random": "a random subset", "ANOVA": "an ANOVA filter"},
    claims=CLAIMS,
    claim_datasets={"nested": PAPER_DATASETS, "holdout": PAPER_DATASETS},
    effect_datasets=(*PAPER_DATASETS, *ADDITIONAL_DATASETS),
    is_underspecified=True,
    describe_reproduction=_describe_rank,
    explain_difference=_explain_difference,
    build_tables=build_tables,
    build_figures=build_figures,
    question="Each row has several labels, and the features arrive one at a time: which should be kept? The "
    "paper says that ADNR selects better features than seven other methods, five of which see the whole "
    "table.",
    idea="Each arriving feature is kept or discarded at once. ADNR discards one that is irrelevant on its "
    "own (step 1), adds one that makes rows agree more with their neighbours on the labels (step 2), and "
    "otherwise looks for redundant features (step 3). A row's neighbourhood ends where the density around it "
    "falls.",
    caveats="We found no code, and had the paper's prose but not its formulas or tables. ADNR and two of its "
    "baselines are our reconstructions, and seven of the ten data sets are our choice. So a claim that does "
    "not hold here may hold for the authors' program.",
    advice="if all features are available at once, start with `siftlab select`",
    terms={
        "streaming, batch": "a streaming method (ADNR, ANRS, SFSCI) decides on each feature as it arrives. A "
        "batch method (MDDMspc, GLOCAL, LLSF, LSML, MCLS) sees all, and keeps as many as ADNR did",
        "ML-kNN": "the classifier, which ranks a row's labels by those of its ten nearest rows",
        "average precision": "label ranking average precision; 1 is best",
        "ranking loss, coverage, one-error, Hamming loss": "losses: the share of label pairs in the wrong "
        "order, the depth of the last true label, how often the top label is false, and the share of wrong "
        "labels",
        "All, Random, ANOVA": "our controls: all features; as many as ADNR keeps, drawn at random; and as "
        "many, ranked by their mean F statistic over the labels",
    },
    departures=(
        "ADNR, ANRS and SFSCI are reconstructions, from the paper's prose and from the single-label programs "
        "that they descend from.",
        "The prose leaves ADNR's redundancy step open. We take the interpretation whose subset sizes are "
        "near the paper's curves, and run the others as extra rows.",
        "The paper names Birds, Yeast and Enron. The other seven sets are our choice from the same fields.",
        "The paper states no split. The verdicts rest on cross-validation.",
        "LLSF, LSML and GLOCAL are classifiers. We rank features by the norm of their rows of weights, with "
        "one fixed setting for all sets.",
        "MDDMspc is a projection of all features. It has at most one direction for each label, which is "
        "often fewer than the features that ADNR keeps.",
        "SFSCI's predecessor ignores a feature whose dependency is below 0.5. We drop that threshold, which "
        "many labels put out of reach.",
    ),
)
