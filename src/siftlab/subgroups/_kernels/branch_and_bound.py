"""Find the maximum-weight box by depth-first branch and bound. `binning` defines sides and items.

Algorithm. A node is a box plus the *candidate* items that its descendants may add. If a negative row
satisfies every candidate item that some positive row satisfies, no descendant covers the positive without the
negative, so their weights cancel. The node's upper bound is the positive weight left by a greedy bipartite
matching of such pairs, minus the weight of the negatives that satisfy every candidate item. An item is pruned
when its rows' unmatched weight cannot exceed the incumbent. If none can be pruned, one item is pushed as a
child and pruned from the rest of the node. Pruning an item allows more matches; the node ends when
upper_bound <= best_weight.

Data structures. An explicit stack of pending children makes the search resumable. A trail of pruned items
supports backtracking. The row index arrays are partitioned in place, so a node's rows are a prefix of them.
The negatives that satisfy each item are bitsets, in blocks of 256 rows.

Complexity. The number of nodes is exponential in n_sides in the worst case. One matching pass takes
O(n_positive * n_sides * n_negative / 64) time. Memory is O(n_items * n_negative / 8) bytes, up to a limit.
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.bits import count_trailing_zeros
from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64
from siftlab.subgroups.binning import Sides

# These limits bound memory and the latency of Ctrl-C. They loosen the upper bound, not the result.
_MAX_BLOCKS = 256
_MAX_BITSET_BYTES = 2**26
_MAX_NODE_WORK = 400_000_000

_WORDS_PER_BLOCK = 4
_ROWS_PER_BLOCK = 64 * _WORDS_PER_BLOCK
_ONE = np.uint64(1)

# The fields of a stack entry.
_N_FIELDS = 7
_SIDE, _ITEM, _DEPTH, _N_POSITIVE, _N_NEGATIVE, _TRAIL_SIZE, _UPPER_BOUND = range(_N_FIELDS)
# The indices of `SearchState.sizes`.
_STACK, _TRAIL = range(2)


class SearchState(NamedTuple):
    """The state of a suspended search."""

    positive_rows: np.ndarray
    negative_rows: np.ndarray
    stack: np.ndarray  # (n_items + 1, _N_FIELDS): the unvisited children
    path: np.ndarray  # (n_items + 1, 2): the side and item added at each depth
    is_pruned: np.ndarray  # (n_items,)
    trail: np.ndarray  # (n_items,): the pruned items, in order of pruning
    sizes: np.ndarray  # the used lengths of `stack` and `trail`

    @property
    def upper_bound(self) -> int:
        """The maximum possible weight of an unvisited box."""
        return int(self.stack[: self.sizes[_STACK], _UPPER_BOUND].max(initial=0))


class NodeBuffers(NamedTuple):
    """Preallocated arrays for the node being visited."""

    first_item: np.ndarray  # (n_sides,): the box covers the items from first_item to last_item
    last_item: np.ndarray
    active_sides: np.ndarray  # the sides with a candidate item come first
    unmatched_positive: np.ndarray  # (n_positive,): unmatched weight per row
    unmatched_negative: np.ndarray
    positive_histogram: np.ndarray  # (n_items,): unmatched weight per item
    negative_histogram: np.ndarray
    item_bitsets: np.ndarray  # (n_blocks, n_items, 4): the negatives that satisfy the item
    unmatched_bitset: np.ndarray  # (n_blocks, 4): the negatives with unmatched weight
    implied_item: np.ndarray  # (n_items,): the strictest candidate that the item implies, or 0
    implied_changed: np.ndarray  # (n_items,): whether implied_item changed since the last matching pass
    queue: np.ndarray  # the positives with unmatched weight
    required_items: np.ndarray  # the items that the current positive's match must satisfy
    match_bitset: np.ndarray  # (4,): the current positive's possible matches in one block
    is_column_used: np.ndarray  # whether the box has a condition on the column
    child: np.ndarray  # a stack entry under construction


def create_search_state(weights: np.ndarray, n_positive: int, sides: Sides) -> SearchState:
    """Return a state whose stack holds the root. The first `n_positive` weights are the positive ones."""
    n_items = sides.start[-1]
    stack = np.zeros((n_items + 1, _N_FIELDS), np.int64)
    stack[0, _N_POSITIVE] = n_positive
    stack[0, _N_NEGATIVE] = len(weights) - n_positive
    stack[0, _UPPER_BOUND] = weights[:n_positive].sum()
    rows = np.arange(len(weights), dtype=np.uint32)
    return SearchState(
        positive_rows=rows[:n_positive],
        negative_rows=rows[n_positive:],
        stack=stack,
        path=np.zeros((n_items + 1, 2), np.int64),
        is_pruned=np.zeros(n_items, bool),
        trail=np.zeros(n_items, np.int64),
        sizes=np.array([1, 0]),
    )


def allocate_node_buffers(n_positive: int, n_negative: int, sides: Sides) -> NodeBuffers:
    n_items = sides.start[-1]
    n_sides = len(sides.is_ordered)
    blocks_in_memory = max(1, _MAX_BITSET_BYTES // (8 * _WORDS_PER_BLOCK * n_items))
    n_blocks = min(-(-n_negative // _ROWS_PER_BLOCK), _MAX_BLOCKS, blocks_in_memory)
    return NodeBuffers(
        first_item=np.zeros(n_sides, np.uint32),
        last_item=np.zeros(n_sides, np.uint32),
        active_sides=np.zeros(n_sides, np.uint32),
        unmatched_positive=np.zeros(n_positive, np.int64),
        unmatched_negative=np.zeros(_ROWS_PER_BLOCK * n_blocks, np.int64),
        positive_histogram=np.zeros(n_items, np.int64),
        negative_histogram=np.zeros(n_items, np.int64),
        item_bitsets=np.zeros((n_blocks, n_items, _WORDS_PER_BLOCK), np.uint64),
        unmatched_bitset=np.zeros((n_blocks, _WORDS_PER_BLOCK), np.uint64),
        implied_item=np.zeros(n_items, np.uint32),
        implied_changed=np.zeros(n_items, bool),
        queue=np.zeros(n_positive, np.uint32),
        required_items=np.zeros(n_sides + 1, np.uint32),
        match_bitset=np.zeros(_WORDS_PER_BLOCK, np.uint64),
        is_column_used=np.zeros(n_sides, bool),
        child=np.zeros(_N_FIELDS, np.int64),
    )


@compile_helper
def _partition_by_item(
    items: np.ndarray, rows: np.ndarray, n_rows: int, sides: Sides, side: int, item: int
) -> int:
    """Move the rows of rows[:n_rows] that satisfy `item` to the front, and return their count."""
    is_range = sides.is_ordered[side] or item == sides.start[side]
    last_item = sides.start[side + 1] if is_range else item
    n_kept = 0
    for i in range(n_rows):
        row = rows[i]
        rows[i] = rows[n_kept]
        rows[n_kept] = row
        n_kept += (item <= items[row, side]) & (items[row, side] <= last_item)
    return n_kept


@compile_helper
def _build_positive_histogram(
    items: np.ndarray, weights: np.ndarray, rows: np.ndarray, node: NodeBuffers
) -> int:
    """Mark all positive `rows` as unmatched, and return their total weight."""
    histogram = node.positive_histogram
    for item in range(len(histogram)):
        histogram[item] = 0
    total_weight = 0
    for i in range(len(rows)):
        row = rows[i]
        weight = weights[row]
        node.unmatched_positive[i] = weight
        node.queue[i] = i
        total_weight += weight
        for side in range(items.shape[1]):
            histogram[items[row, side]] += weight
    return total_weight


@compile_helper
def _partition_by_box(
    items: np.ndarray, weights: np.ndarray, rows: np.ndarray, node: NodeBuffers
) -> tuple[int, int]:
    """Move the rows that the node's box covers to the front, and return their count and total weight."""
    first_item, last_item = node.first_item, node.last_item
    n_kept = 0
    total_weight = 0
    for i in range(len(rows)):
        row = rows[i]
        is_outside = False
        for side in range(items.shape[1]):
            is_outside |= (items[row, side] < first_item[side]) | (items[row, side] > last_item[side])
        rows[i] = rows[n_kept]
        rows[n_kept] = row
        n_kept += not is_outside
        total_weight += 0 if is_outside else weights[row]
    return n_kept, total_weight


@compile_helper
def _set_box(
    sides: Sides, state: SearchState, node: NodeBuffers, depth: int, positive_weight: int, use_closure: bool
) -> bool:
    """Set the node's box. Return False if it belongs to another branch.

    The closure of a box is the bounding box of its positives. It only drops negatives, so it is enough to
    visit closed boxes. Closure adds conditions, so under `max_conditions` the box is the path's items only.
    """
    for side in range(len(sides.is_ordered)):
        null_item = sides.start[side]
        item = null_item
        if use_closure:
            while node.positive_histogram[item] == 0:
                item += 1
            if not sides.is_ordered[side] and node.positive_histogram[item] < positive_weight:
                item = null_item
            if state.is_pruned[item]:
                return False
        else:
            for level in range(1, depth + 1):
                if state.path[level, 0] == side:
                    item = state.path[level, 1]
        is_range = sides.is_ordered[side] or item == null_item
        node.first_item[side] = item
        node.last_item[side] = sides.start[side + 1] - 1 if is_range else item
    return True


@compile_helper
def _find_active_sides(sides: Sides, node: NodeBuffers, max_conditions: int) -> int:
    """Fill `active_sides` with the sides on which the box can be refined, and return their count."""
    is_column_used = node.is_column_used
    n_sides = len(is_column_used)
    for column in range(n_sides):
        is_column_used[column] = False
    n_conditions = 0
    for side in range(n_sides):
        if node.first_item[side] != sides.start[side] and not is_column_used[sides.column[side]]:
            is_column_used[sides.column[side]] = True
            n_conditions += 1
    n_active = 0
    for side in range(n_sides):
        is_allowed = n_conditions < max_conditions or is_column_used[sides.column[side]]
        if node.first_item[side] < node.last_item[side] and is_allowed:
            node.active_sides[n_active] = side
            n_active += 1
    return n_active


@compile_helper
def _prune_items(
    sides: Sides, state: SearchState, node: NodeBuffers, n_active: int, threshold: int
) -> tuple[int, int]:
    """Prune the items whose unmatched weight is <= `threshold`. Return (n_active, n_pruned)."""
    is_pruned, histogram = state.is_pruned, node.positive_histogram
    n_still_active = 0
    n_pruned = 0
    for j in range(n_active):
        side = node.active_sides[j]
        item_weight = 0
        has_candidate = False
        for item in range(sides.start[side + 1] - 1, node.first_item[side], -1):
            item_weight = item_weight + histogram[item] if sides.is_ordered[side] else histogram[item]
            if is_pruned[item]:
                continue
            if item_weight > threshold:
                has_candidate = True
            else:
                is_pruned[item] = True
                state.trail[state.sizes[_TRAIL] + n_pruned] = item
                n_pruned += 1
        node.active_sides[j] = node.active_sides[n_still_active]
        node.active_sides[n_still_active] = side
        n_still_active += has_candidate
    state.sizes[_TRAIL] += n_pruned
    return n_still_active, n_pruned


@compile_helper
def _build_negative_bitsets(
    items: np.ndarray, weights: np.ndarray, rows: np.ndarray, sides: Sides, node: NodeBuffers, n_active: int
) -> None:
    """Build the bitsets and the histogram of the negative `rows` on the active sides."""
    bitsets, active_sides, histogram = node.item_bitsets, node.active_sides, node.negative_histogram
    n_blocks = (len(rows) + _ROWS_PER_BLOCK - 1) // _ROWS_PER_BLOCK
    for j in range(n_active):
        for item in range(sides.start[active_sides[j]], sides.start[active_sides[j] + 1]):
            histogram[item] = 0
            node.implied_item[item] = len(histogram)  # an invalid item, so the next update counts as a change
            for block in range(n_blocks):
                for word in range(_WORDS_PER_BLOCK):
                    bitsets[block, item, word] = 0
                    node.unmatched_bitset[block, word] = 0
    for i in range(len(rows)):
        row = rows[i]
        block = i >> 8
        word = (i >> 6) & 3
        bit = _ONE << np.uint64(i & 63)
        magnitude = -weights[row]
        node.unmatched_negative[i] = magnitude
        node.unmatched_bitset[block, word] |= bit
        for j in range(n_active):
            item = items[row, active_sides[j]]
            bitsets[block, item, word] |= bit
            histogram[item] += magnitude
    # On an ordered side, a row that satisfies an item also satisfies every looser one.
    for j in range(n_active):
        side = active_sides[j]
        if sides.is_ordered[side]:
            for item in range(sides.start[side + 1] - 2, node.first_item[side], -1):
                for block in range(n_blocks):
                    for word in range(_WORDS_PER_BLOCK):
                        bitsets[block, item, word] |= bitsets[block, item + 1, word]


@compile_helper
def _update_implied_items(sides: Sides, is_pruned: np.ndarray, node: NodeBuffers, n_sides: int) -> None:
    """Recompute `implied_item` and `implied_changed` on the first `n_sides` of `active_sides`."""
    for j in range(n_sides):
        side = node.active_sides[j]
        implied = 0  # item 0 is a null item, and means "no candidate" on every side
        for item in range(int64(node.first_item[side]), sides.start[side + 1]):
            if item > node.first_item[side] and not is_pruned[item]:
                implied = item
            elif not sides.is_ordered[side]:
                implied = 0
            node.implied_changed[item] = node.implied_item[item] != implied
            node.implied_item[item] = implied


@compile_helper
def _remove_unavoidable_negatives(
    sides: Sides, is_pruned: np.ndarray, node: NodeBuffers, n_active: int, n_blocks: int
) -> int:
    """Remove from the matching the negatives that satisfy every candidate item, and return their weight."""
    total_weight = 0
    for block in range(n_blocks):
        for word in range(_WORDS_PER_BLOCK):
            bits = node.unmatched_bitset[block, word]
            for j in range(n_active):
                if bits == 0:
                    break
                side = node.active_sides[j]
                if sides.is_ordered[side]:
                    strictest_candidate = node.implied_item[sides.start[side + 1] - 1]
                    bits &= node.item_bitsets[block, strictest_candidate, word]
                else:
                    for item in range(sides.start[side] + 1, sides.start[side + 1]):
                        if bits != 0 and not is_pruned[item]:
                            bits &= node.item_bitsets[block, item, word]
            node.unmatched_bitset[block, word] &= ~bits
            while bits:
                negative = _ROWS_PER_BLOCK * block + 64 * word + count_trailing_zeros(bits)
                total_weight += node.unmatched_negative[negative]
                bits &= bits - _ONE
    return total_weight


@compile_helper
def _match_rows(
    items: np.ndarray,
    rows: np.ndarray,
    node: NodeBuffers,
    n_queued: int,
    n_sides: int,
    n_blocks: int,
    target_weight: int,
) -> tuple[int, int, int]:
    """Greedily match the queued positives to inseparable negatives, until `target_weight` is matched.

    Returns the matched weight, the number of positives still queued and the work done.
    """
    bitsets, unmatched_bitset, match_bitset = node.item_bitsets, node.unmatched_bitset, node.match_bitset
    unmatched_negative, required_items = node.unmatched_negative, node.required_items
    active_sides, histogram = node.active_sides, node.positive_histogram
    implied_item, implied_changed = node.implied_item, node.implied_changed
    matched_weight = 0
    n_still_queued = 0
    work = 0
    for queue_index in range(n_queued):
        if matched_weight >= target_weight or work > _MAX_NODE_WORK:
            break
        i = node.queue[queue_index]
        row = rows[i]
        remaining = node.unmatched_positive[i]
        n_required = np.uint64(0)  # an unsigned index needs no wraparound check
        has_changed = False
        for j in range(n_sides):
            item = items[row, active_sides[j]]
            has_changed |= implied_changed[item]
            implied = implied_item[item]
            required_items[n_required] = implied
            n_required += np.uint64(implied != 0)
        work += n_sides
        for block in range(n_blocks if has_changed else 0):
            # Four scalars stay in registers, whereas an array of four does not.
            word0 = unmatched_bitset[block, 0]
            word1 = unmatched_bitset[block, 1]
            word2 = unmatched_bitset[block, 2]
            word3 = unmatched_bitset[block, 3]
            n_applied = np.uint64(0)
            while n_applied < n_required and word0 | word1 | word2 | word3:
                item = required_items[n_applied]
                n_applied += _ONE
                word0 &= bitsets[block, item, 0]
                word1 &= bitsets[block, item, 1]
                word2 &= bitsets[block, item, 2]
                word3 &= bitsets[block, item, 3]
            work += 2 * int64(n_required) + 2
            if word0 | word1 | word2 | word3 == 0:
                continue
            match_bitset[0], match_bitset[1], match_bitset[2], match_bitset[3] = word0, word1, word2, word3
            for word in range(_WORDS_PER_BLOCK):
                bits = match_bitset[word]
                while bits and remaining:
                    lowest_bit = bits & ~(bits - _ONE)
                    negative = _ROWS_PER_BLOCK * block + 64 * word + count_trailing_zeros(bits)
                    amount = min(remaining, unmatched_negative[negative])
                    remaining -= amount
                    unmatched_negative[negative] -= amount
                    if unmatched_negative[negative] == 0:
                        unmatched_bitset[block, word] &= ~lowest_bit
                    bits &= bits - _ONE
            if remaining == 0:
                break
        amount = node.unmatched_positive[i] - remaining
        if amount:
            node.unmatched_positive[i] = remaining
            matched_weight += amount
            work += n_sides + 20
            for j in range(n_sides):
                histogram[items[row, active_sides[j]]] -= amount
        node.queue[n_still_queued] = i
        n_still_queued += remaining > 0
    return matched_weight, n_still_queued, work


@compile_helper
def _push_children(
    sides: Sides,
    state: SearchState,
    node: NodeBuffers,
    n_active: int,
    unavoidable_weight: int,
    push_all: bool,
) -> None:
    """Push the candidate item that excludes the most negative weight, or all candidates if `push_all`."""
    max_excluded = -1
    best_side, best_item, best_bound = 0, 0, 0
    for j in range(n_active):
        side = int64(node.active_sides[j])
        side_negative_weight = 0
        for item in range(sides.start[side], sides.start[side + 1]):
            side_negative_weight += node.negative_histogram[item]
        positive_weight = 0
        negative_weight = 0
        for item in range(sides.start[side + 1] - 1, node.first_item[side], -1):
            if not sides.is_ordered[side]:
                positive_weight = 0
                negative_weight = 0
            positive_weight += node.positive_histogram[item]
            negative_weight += node.negative_histogram[item]
            if state.is_pruned[item]:
                continue
            upper_bound = positive_weight - unavoidable_weight
            if push_all:
                _push_child(state, node.child, side, item, upper_bound)
            elif side_negative_weight - negative_weight > max_excluded:
                # On an ordered side this is the strictest candidate, so the pruned items remain a suffix.
                max_excluded = side_negative_weight - negative_weight
                best_side, best_item, best_bound = side, item, upper_bound
    if not push_all:
        _push_child(state, node.child, best_side, best_item, best_bound)


@compile_helper
def _push_child(state: SearchState, child: np.ndarray, side: int, item: int, upper_bound: int) -> None:
    """Push the child that adds `item`, and prune that item from the rest of the current node."""
    child[_SIDE] = side
    child[_ITEM] = item
    child[_TRAIL_SIZE] = state.sizes[_TRAIL]
    child[_UPPER_BOUND] = upper_bound
    for field in range(_N_FIELDS):
        state.stack[state.sizes[_STACK], field] = child[field]
    state.sizes[_STACK] += 1
    state.is_pruned[item] = True
    state.trail[state.sizes[_TRAIL]] = item
    state.sizes[_TRAIL] += 1


@compile_kernel
def run_branch_and_bound(
    items: np.ndarray,
    weights: np.ndarray,
    sides: Sides,
    max_conditions: int,
    state: SearchState,
    node: NodeBuffers,
    incumbent: np.ndarray,
    max_work: int,
) -> int:
    """Visit nodes until the stack is empty or `max_work` is reached, and return the work done.

    `items` has shape (n_rows, n_sides). `incumbent` has shape (n_sides + 1,): the item on each side of the
    best box so far, followed by its weight. It is updated in place.
    """
    n_sides = len(sides.is_ordered)
    n_items = len(state.is_pruned)
    use_closure = max_conditions > sides.column[-1]
    work = 0
    while state.sizes[_STACK] > 0 and work < max_work:
        state.sizes[_STACK] -= 1
        entry = state.stack[state.sizes[_STACK]]
        if entry[_UPPER_BOUND] <= incumbent[n_sides]:
            continue
        side, item, depth = entry[_SIDE], entry[_ITEM], entry[_DEPTH]
        n_positive, n_negative = entry[_N_POSITIVE], entry[_N_NEGATIVE]
        while state.sizes[_TRAIL] > entry[_TRAIL_SIZE]:
            state.sizes[_TRAIL] -= 1
            state.is_pruned[state.trail[state.sizes[_TRAIL]]] = False
        state.path[depth, 0] = side
        state.path[depth, 1] = item

        # Evaluate the node's box.
        work += 2 * (n_positive + n_negative + n_items) + 200
        n_positive = _partition_by_item(items, state.positive_rows, n_positive, sides, side, item)
        positives = state.positive_rows[:n_positive]
        positive_weight = _build_positive_histogram(items, weights, positives, node)
        work += n_positive * n_sides
        if not _set_box(sides, state, node, depth, positive_weight, use_closure):
            continue
        n_negative = _partition_by_item(items, state.negative_rows, n_negative, sides, side, item)
        work += n_negative * n_sides // 2
        n_negative, negative_weight = _partition_by_box(
            items, weights, state.negative_rows[:n_negative], node
        )
        if positive_weight + negative_weight > incumbent[n_sides]:
            for side in range(n_sides):
                incumbent[side] = node.first_item[side]
            incumbent[n_sides] = positive_weight + negative_weight

        # Index as many negatives as the bitsets hold.
        n_active = _find_active_sides(sides, node, max_conditions)
        n_active, _ = _prune_items(sides, state, node, n_active, incumbent[n_sides])
        negatives = state.negative_rows[: min(n_negative, len(node.unmatched_negative))]
        n_blocks = (len(negatives) + _ROWS_PER_BLOCK - 1) // _ROWS_PER_BLOCK
        _build_negative_bitsets(items, weights, negatives, sides, node, n_active)
        work += 2 * len(negatives) * n_active + 4 * n_blocks * n_items

        # Alternate matching, pruning and branching until no candidate item is left.
        node.child[_DEPTH] = depth + 1
        node.child[_N_POSITIVE] = n_positive
        node.child[_N_NEGATIVE] = n_negative
        n_queued = n_positive
        n_stale_sides = n_active
        unavoidable_weight = int64(0)
        work_limit = work + _MAX_NODE_WORK
        while n_active > 0:
            _update_implied_items(sides, state.is_pruned, node, n_stale_sides)
            unavoidable_weight += _remove_unavoidable_negatives(
                sides, state.is_pruned, node, n_active, n_blocks
            )
            threshold = incumbent[n_sides] + unavoidable_weight
            matched_weight, n_queued, matching_work = _match_rows(
                items, positives, node, n_queued, n_stale_sides, n_blocks, positive_weight - threshold
            )
            positive_weight -= matched_weight
            work += matching_work + 6 * n_items + 4 * n_blocks * n_active + 200
            if positive_weight <= threshold:
                break
            n_stale_sides = n_active
            n_active, n_pruned = _prune_items(sides, state, node, n_active, threshold)
            if n_active > 0 and (n_pruned == 0 or work > work_limit):
                _push_children(sides, state, node, n_active, unavoidable_weight, work > work_limit)
                n_active, _ = _prune_items(sides, state, node, n_active, threshold)
    return work
