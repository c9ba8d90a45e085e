"""Compiled kernels of the fuzzy-rough selectors.

Algorithm. Every selector is a greedy forward search whose criterion aggregates over pairs of rows. A *cross
pair* has rows of different classes. Adding a feature only increases distances, so each search keeps the state
of the pairs that can still affect its criterion, and updates that state one feature at a time.

| module                                    | selectors       | state per pair                    |
|-------------------------------------------|-----------------|-----------------------------------|
| `neighbor_pairs`                          | FIE, FRFS, FFRS | its distance, in CSR format       |
| `discernibility`                          | FDMAR, DNCFS    | one bit per feature               |
| `gaussian`, `lazy_greedy`, `significance` | KFCMI           | the product of the chosen kernels |

Data structures. Rows are sorted by class (`sorted_table`), so that a row's cross pairs are contiguous. Pairs
are processed in blocks (`blocks`), which are cached if they fit in a fixed budget and recomputed otherwise.

Complexity. With n rows and d features, one greedy step takes O(n^2 d) time. Memory is O(n d) plus that
budget.
"""
