"""The fuzzy study's definition for the report."""

from siftlab.studies.fuzzy.aggregates import (
    ALL_FEATURES,
    AUTHORS_FILES,
    KFCMI,
    LEAK_FREE_DATASETS,
    PAPER_DATASETS,
)
from siftlab.studies.fuzzy.claims import CLAIMS
from siftlab.studies.fuzzy.explanation import explain_difference
from siftlab.studies.fuzzy.figures import build_figures
from siftlab.studies.fuzzy.published import compare_published, describe_agreement
from siftlab.studies.fuzzy.tables import build_tables
from siftlab.studies.study import Study

STUDY = Study(
    title="Fuzzy-rough feature selection (KFCMI)",
    citation="Yuan, Chen, Wang and Li. Exploiting Hybrid Kernel-Based Fuzzy Complementary Mutual Information "
    "for Selecting Features. Journal of Computer Research and Development 60(5), 1111-1120, 2023.",
    protocols={
        "paper": "As in the paper, features are selected on all rows, and the best grid point is reported.",
        "nested": "Imputation, scaling, selection and the grid search see the training rows only.",
    },
    subject=KFCMI,
    metrics={"accuracy": True},
    main_baseline=ALL_FEATURES,
    baseline_labels={
        "All": "all features",
        "Random": "a random subset",
        "MI": "a mutual-information filter",
        "Random-tuned": "a tuned random search",
        "MI-tuned": "a tuned mutual-information filter",
    },
    claims=CLAIMS,
    claim_datasets={"paper": AUTHORS_FILES, "nested": PAPER_DATASETS},
    effect_datasets=LEAK_FREE_DATASETS,
    describe_reproduction=describe_agreement,
    explain_difference=explain_difference,
    compare_published=compare_published,
    build_tables=build_tables,
    build_figures=build_figures,
    question="Which features are enough to predict a class? The paper says that KFCMI selects features that "
    "give higher accuracy than those of five related methods, and than all features.",
    idea="A kernel gives the similarity of two rows: Gaussian on numeric features, equality on nominal ones. "
    "Features are informative as far as they make rows of different classes dissimilar. KFCMI keeps the "
    "features that no others replace (the core), then adds the most informative until little is lost.",
    caveats="Two of the five baselines, FFRS and DNCFS, are reconstructed from their abstracts.",
    advice="for your own table, start with `siftlab select`",
    terms={
        "fuzzy-rough": "scoring features by how well they separate rows of different classes, under a graded "
        "similarity. FIE, FRFS, FDMAR, FFRS and DNCFS are the five baselines of this kind",
        "sigma, epsilon": "KFCMI's kernel width and stopping tolerance",
        "CART, NB, kNN": "the classifiers: a decision tree, naive Bayes and nearest neighbours",
        "All, Random, MI": "our controls: all features; as many as KFCMI keeps, drawn at random; and as "
        "many, ranked by their mutual information with the class",
        "Random-tuned, MI-tuned": "controls with as many grid points as KFCMI: random subsets of random "
        "size, and sizes of the mutual-information ranking",
        "FRFS-defect": "FRFS with the failure on constant columns that the published results show",
        "KFCMI-no-core": "KFCMI started from the empty set",
    },
    departures=(
        "The paper's protocol runs on the authors' files, with their classifiers as we infer them from their "
        "scripts and results: MATLAB's default tree, naive Bayes with kernel densities, and one nearest "
        "neighbour, all on category codes as numbers. The random folds are not theirs.",
        "FFRS and DNCFS are reconstructions. FRFS uses the minimum t-norm, and FFRS reads its parameters as "
        "similarity thresholds; both were chosen by their agreement with the published cells on half of the "
        "sets.",
        "The paper's FRFS selects one feature on the three files with a constant column. The numbered tables "
        "and the claims reproduce that under the paper's protocol; the effect sizes use FRFS without the "
        "defect.",
        "FIE stops at a gain of 1e-12, where the authors' program accepts any rounding error as a gain.",
        "Among equally accurate grid points we take the smaller subset, then the earlier point.",
        "The leak-free protocol runs on the UCI originals, without identifiers. A large training set chooses "
        "its grid point on a seeded sample of its rows (the setting tuning_rows), and then selects on all of "
        "them.",
        "The leak-free protocol, the further data sets, the rank tests, the ablation and the controls are "
        "our additions.",
    ),
)
