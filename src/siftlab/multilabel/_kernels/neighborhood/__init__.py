"""The neighborhood dependency of ADNR, ANRS and SFSCI, updated as columns are added and removed.

Algorithm. The dependency is the mean label agreement between each row and its neighbors. A neighborhood is a
prefix of the other rows in order of distance, ended by a stopping rule (`rules`). To evaluate the selection
with one column more or less, `search` resolves each row by the cheapest exact method:

1. `list_scan` reads the row's cached list of nearest rows (`neighbor_lists`), and repositions only the
   *affected* rows, whose distance the column changes.
2. Otherwise the row's distances to all rows are computed (`distances`). The density rule then finds its
   boundary in a `histogram`; `full_scan` serves the other rules, and the rows that the histogram leaves.

`single_column` evaluates one column alone, by one sort. `dependency` is the interface for the estimators.

Data structures. `index` holds what persists between evaluations: the squared distances, as a dense cache plus
a sparse matrix by rows and by columns, and the sorted neighbor lists in one arena. Labels are bitsets
(`labels`). Rows that are equal in every selected column are *duplicates*, and one *representative* resolves
them all. Row indices are uint16, and all distances are squared.

Complexity. With n rows, one evaluation takes O(n^2) time in the worst case, and about O(n k + m^2) when lists
of length k suffice and the column has m nonzero values. Memory is O(n^2), up to fixed caps.
"""
