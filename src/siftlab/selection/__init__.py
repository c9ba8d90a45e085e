"""Feature selectors for any table: AutoSelect, and the standard baselines."""

lazy from siftlab.selection.auto import AutoSelect
lazy from siftlab.selection.information import JMI, MRMR
lazy from siftlab.selection.model_based import L1, SVMRFE, ForestImportance
lazy from siftlab.selection.relieff import ReliefF
lazy from siftlab.selection.univariate import AnovaF, MutualInformation

__all__ = [
    "JMI",
    "L1",
    "MRMR",
    "SVMRFE",
    "AnovaF",
    "AutoSelect",
    "ForestImportance",
    "MutualInformation",
    "ReliefF",
]
