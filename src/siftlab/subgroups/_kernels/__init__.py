"""Compiled search routines for subgroup discovery.

branch_and_bound   the exact maximum-weight box (FSSD)
hill_climbing      a high-weight box by iterated local search (FSSD's incumbent, RuleFinder's proposals)
coordinate_ascent  a locally optimal rule under a complexity penalty (RuleFinder)
tree_search        Monte Carlo tree search over boxes (MCTS4DM)
match_count        the agreement counts of the MatchCount ranker

A box is a conjunction of at most one interval or category per column, and its weight is the sum of the
weights of the rows that it covers. Each module states its algorithm, data structures and complexity.
"""
