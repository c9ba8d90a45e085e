"""Detection of dependent rows from the data: duplicates, clusters and serial dependence.

A validation that splits rows at random is misled only if both the target and some feature are dependent along
the same structure. The variance of their sample covariance is then inflated by a design effect, which
`clusters` and `serial` estimate. `detection` combines their findings.
"""
