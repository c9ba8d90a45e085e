"""The subgroup study's definition for the report."""

from siftlab.studies.study import Study
from siftlab.studies.subgroups.aggregates import ADDITIONAL_DATASETS, FSSD, FSSD_PLUS, PAPER_DATASETS
from siftlab.studies.subgroups.claims import CLAIMS
from siftlab.studies.subgroups.figures import build_figures
from siftlab.studies.subgroups.published import compare_published, describe_agreement
from siftlab.studies.subgroups.tables import build_tables

STUDY = Study(
    title="Subgroup discovery (FSSD++)",
    citation='Zhang Yin and He Zhenfeng, "FSSD algorithm based on ensemble feature selection" (in Chinese)',
    protocols={
        "paper": "As in the paper, rules are scored on the rows that produced them.",
        "nested": "Selection, binning and search see the training rows only.",
    },
    subject=FSSD_PLUS,
    metrics={"wracc": True},
    main_baseline=FSSD,
    baseline_labels={
        "FSSD-all": "FSSD on all features",
        "Random": "FSSD on random features",
        "MI": "FSSD after a mutual-information filter",
    },
    claims=CLAIMS,
    claim_datasets={"paper": PAPER_DATASETS, "nested": PAPER_DATASETS},
    effect_datasets=(*PAPER_DATASETS, *ADDITIONAL_DATASETS),
    describe_reproduction=describe_agreement,
    compare_published=compare_published,
    build_tables=build_tables,
    build_figures=build_figures,
    question="Which few simple rules best describe the rows of one class? The paper says that FSSD++ finds "
    "better rules than FSSD and MCTS4DM, by searching better features.",
    idea="FSSD describes one class by a few rules, each the optimal addition to those before it. Its search "
    "is exponential in the number of features, so it keeps the few with the fewest distinct values. FSSD++ "
    "instead keeps those that ReliefF or the ANOVA F test ranks highest.",
    caveats="We had the paper's prose but not its tables. Its feature ranking is our reconstruction, and we "
    "fitted the filters of its hearing study to the two counts that it gives.",
    advice="for your own table, start with `siftlab subgroups`",
    terms={
        "WRAcc": "weighted relative accuracy: the share of rows that the rules cover, times the positive "
        "rate among them minus the overall rate. 0 is chance level, and 0.25 the maximum",
        "NHANES": "the US National Health and Nutrition Examination Survey, whose hearing tests the paper "
        "uses",
        "positive predictive value (PPV)": "precision: the share of the covered rows that have the condition",
        "MCTS4DM": "the second baseline, which samples rules by Monte Carlo tree search",
        "FSSD++-match": "FSSD++ with the match count of another program in place of textbook ReliefF",
        "FSSD-all, Random, MI": "our controls: FSSD on all features, on random ones, and on those with the "
        "most mutual information with the class",
    },
    departures=(
        "Our copy of the paper lacks its formulas and tables. FSSD's binning and the preparation of the UCI "
        "sets follow the program of FSSD's authors.",
        "The paper gives the number of features for abalone, dermatology and NHANES, and otherwise follows "
        "the FSSD paper, whose published values are for 10.",
        "FSSD++ uses textbook ReliefF with 10 hits and 10 misses. FSSD++-match uses the match count of the "
        "Python package ReliefF instead, an interpretation fitted to the paper's NHANES features.",
        "Values below a feature's first cut form its lowest bin, and there is no limit on refinement steps. "
        "A missing value fails any condition on its feature.",
        "MCTS4DM is our implementation, for mixed columns, in the configuration that FSSD's authors used. "
        "Their Java program accepts one column type at a time. As in that program, a child need not lose a "
        "positive row.",
        "The NHANES filters were fitted to the paper's row counts, and survey weights are not used.",
        "The leak-free protocol, the additional data sets, the ablations and the controls are our additions.",
    ),
)
