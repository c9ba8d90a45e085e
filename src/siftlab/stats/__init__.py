"""Statistical comparison of methods over several data sets, and the critical-difference diagram."""

from siftlab.stats.diagram import cd_diagram
from siftlab.stats.paired import Comparison, against_rivals, corrected_t_test
from siftlab.stats.ranks import FriedmanResult, friedman

__all__ = ["Comparison", "FriedmanResult", "against_rivals", "cd_diagram", "corrected_t_test", "friedman"]
