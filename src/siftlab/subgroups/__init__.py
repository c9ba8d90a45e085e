"""Subgroup discovery: small sets of readable rules that describe one class, and the rankers of FSSD++."""

lazy from siftlab.selection.relieff import ReliefF
lazy from siftlab.selection.univariate import AnovaF
lazy from siftlab.subgroups.base import RuleSet
lazy from siftlab.subgroups.finder import RuleFinder, load_rules
lazy from siftlab.subgroups.fssd import FSSD
lazy from siftlab.subgroups.fssd_plus_plus import FSSDPlusPlus
lazy from siftlab.subgroups.mcts import MCTS4DM
lazy from siftlab.subgroups.rankers import MatchCount, MinRankEnsemble
lazy from siftlab.subgroups.rule import Condition, Rule

__all__ = [
    "FSSD",
    "MCTS4DM",
    "AnovaF",
    "Condition",
    "FSSDPlusPlus",
    "MatchCount",
    "MinRankEnsemble",
    "ReliefF",
    "Rule",
    "RuleFinder",
    "RuleSet",
    "load_rules",
]
