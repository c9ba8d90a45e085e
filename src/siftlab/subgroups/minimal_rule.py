"""Convert a box to the rule with the fewest conditions that covers the same rows."""

import numpy as np

from siftlab.core.table import MixedTable
from siftlab.subgroups.binning import BinnedTable, Box
from siftlab.subgroups.rule import Condition, OneOf, Range, Rule

# Minimizing the conditions is a set cover. After this many nodes, the best irredundant cover is returned.
_MAX_SET_COVER_NODES = 5_000


def find_minimal_rule(
    box: Box, binned: BinnedTable, rows: np.ndarray, table: MixedTable, table_columns: np.ndarray
) -> Rule:
    """Return a rule that agrees with `box` on `rows`. `table_columns` are `binned`'s columns in `table`."""
    codes = binned.codes[:, rows]
    is_covered = box.covers(codes)
    covered_codes = codes[:, is_covered]
    excluded_codes = codes[:, ~is_covered]
    low = covered_codes.min(axis=1)
    high = covered_codes.max(axis=1)
    is_usable = (low > 0) & (~binned.is_nominal | (low == high))
    violations = ((excluded_codes < low[:, None]) | (excluded_codes > high[:, None])) & is_usable[:, None]
    columns = _solve_set_cover(violations, np.flatnonzero(box.low))

    conditions: list[Condition] = []
    violation_counts = violations[columns].sum(axis=0)
    for column in columns:
        position = int(table_columns[column])
        name = table.names[position]
        minimum = float(binned.bin_minima[column][low[column] - 1])
        maximum = float(binned.bin_maxima[column][high[column] - 1])
        if (categories := table.categories[position]) is not None:
            conditions.append(OneOf(position, name, (categories[int(minimum)],), (int(minimum),)))
            continue
        # A bound is required if it is the only one that excludes some row. Either excludes a missing value.
        is_below = (excluded_codes[column] > 0) & (excluded_codes[column] < low[column])
        is_above = excluded_codes[column] > high[column]
        requires_high = (is_above & (violation_counts == 1)).any()
        requires_low = (is_below & (violation_counts == 1)).any() or not requires_high
        if not requires_low:
            violation_counts -= is_below
        if not requires_high:
            violation_counts -= is_above
        bounds = minimum if requires_low else None, maximum if requires_high else None
        conditions.append(Range(position, name, *bounds, is_date=name in table.dates))
    return Rule(tuple(conditions))


def _solve_set_cover(violations: np.ndarray, initial_cover: np.ndarray) -> list[int]:
    """Return the fewest columns such that every row violates one, by depth-first branch and bound.

    `violations` has shape (n_columns, n_rows). Sets of rows and of columns are Python integers as bitsets.
    """
    row_order = np.argsort(violations.sum(axis=0, dtype=np.int32), kind="stable")
    packed = np.packbits(violations.take(row_order, axis=1), axis=1, bitorder="little")
    row_sets = [int.from_bytes(column.tobytes(), "little") for column in packed]

    best_cover = _remove_redundant_columns(row_sets, initial_cover.tolist())
    all_rows = (1 << len(row_order)) - 1
    stack: list[tuple[list[int], int, int]] = [([], all_rows, 0)]
    for _ in range(_MAX_SET_COVER_NODES):
        if not stack:
            break
        cover, remaining_rows, forbidden_columns = stack.pop()
        if not remaining_rows and len(cover) < len(best_cover):
            best_cover = _remove_redundant_columns(row_sets, cover)
        elif len(cover) + 1 < len(best_cover):
            # Branch on the remaining row with the fewest violated columns, which is the lowest bit.
            row = row_order[(remaining_rows & -remaining_rows).bit_length() - 1]
            candidates = [
                column
                for column in np.flatnonzero(violations[:, row]).tolist()
                if not forbidden_columns >> column & 1
            ]
            candidates.sort(key=lambda column: -(row_sets[column] & remaining_rows).bit_count())
            children = []
            for column in candidates:
                children.append(([*cover, column], remaining_rows & ~row_sets[column], forbidden_columns))
                forbidden_columns |= 1 << column
            stack += reversed(children)
    return sorted(best_cover)


def _remove_redundant_columns(row_sets: list[int], columns: list[int]) -> list[int]:
    """Drop each column whose row set is contained in the union of the others, smallest set first."""
    columns = sorted(columns, key=lambda column: row_sets[column].bit_count())
    suffix_unions = [0]
    for column in reversed(columns):
        suffix_unions.append(suffix_unions[-1] | row_sets[column])
    kept = []
    kept_union = 0
    for column, later_union in zip(columns, reversed(suffix_unions[:-1])):
        if row_sets[column] & ~(kept_union | later_union):
            kept.append(column)
            kept_union |= row_sets[column]
    return kept
