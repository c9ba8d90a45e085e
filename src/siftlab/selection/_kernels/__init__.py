"""Compiled routines of the general selectors.

counts       equal-frequency binning and joint entropies (mRMR, JMI, RuleFinder's bins)
manhattan    exact nearest neighbors in a k-d tree (ReliefF)
extra_trees  impurity importance from extremely randomized trees (AutoSelect's shortlist)
smoothing    a Nadaraya-Watson smoother with incremental distances (AutoSelect's forward search)

Each module states its algorithm, data structures and complexity.
"""
