"""Multi-label feature selection: streaming selectors, batch methods, and ML-kNN with its metrics."""

from siftlab.metrics.multilabel import evaluate
from siftlab.multilabel.glocal import GLOCAL
from siftlab.multilabel.information import D2F, LRFS, MDMR, PMU, SCLS
from siftlab.multilabel.label_specific import LLSF, LSML
from siftlab.multilabel.mcls import MCLS
from siftlab.multilabel.mddm import MDDM
from siftlab.multilabel.mdfs import MDFS
from siftlab.multilabel.mlknn import MLkNN
from siftlab.multilabel.relieff import MultilabelReliefF
from siftlab.multilabel.streaming import ADNR, ANRS, SFSCI
from siftlab.multilabel.streaming_base import Decision

__all__ = [
    "ADNR",
    "ANRS",
    "D2F",
    "GLOCAL",
    "LLSF",
    "LRFS",
    "LSML",
    "MCLS",
    "MDDM",
    "MDFS",
    "MDMR",
    "PMU",
    "SCLS",
    "SFSCI",
    "Decision",
    "MLkNN",
    "MultilabelReliefF",
    "evaluate",
]
