"""Fuzzy-rough feature selection for mixed tables: KFCMI and five baselines."""

from siftlab.fuzzy.dncfs import DNCFS
from siftlab.fuzzy.fdmar import FDMAR
from siftlab.fuzzy.ffrs import FFRS
from siftlab.fuzzy.fie import FIE
from siftlab.fuzzy.frfs import FRFS
from siftlab.fuzzy.information import conditional_entropy, entropy, joint_entropy, mutual_information
from siftlab.fuzzy.kfcmi import KFCMI
from siftlab.fuzzy.kfcmi_cv import KFCMICV

__all__ = [
    "DNCFS",
    "FDMAR",
    "FFRS",
    "FIE",
    "FRFS",
    "KFCMI",
    "KFCMICV",
    "conditional_entropy",
    "entropy",
    "joint_entropy",
    "mutual_information",
]
