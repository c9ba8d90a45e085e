"""The Monte Carlo tree search of MCTS4DM (Bosc et al., 2018), on deduplicated, weighted rows.

Algorithm. Each iteration selects a node by single-player UCB, expands one untried move, runs a random
rollout from the child, and backpropagates the rollout's best WRAcc to all ancestors. A rule is an array of
shape (n_columns, 2) of inclusive code ranges, as in `binning.Box`. A move is a column and either a bound to
tighten (numeric) or a code to require (nominal).

Data structures. Equal rules share a node, so the tree is a directed acyclic graph. Nodes are found through a
hash table with linear probing. Edges form singly linked lists of children and of parents. Each column has its
rows sorted by code, so a code range is a slice.

Complexity. An iteration takes O(n_rows * n_columns) time, plus the number of ancestors. Memory is
O((n_iterations + n_rows) * n_columns).
"""

from typing import NamedTuple

import numpy as np

from siftlab.core._kernels.jit import compile_helper, compile_kernel, int64, uint64
from siftlab.core._kernels.rng import create_rng_state, draw_integer

RAISE_LOWER_BOUND, REDUCE_UPPER_BOUND = -1, -2
_MAX_ROLLOUT_STEP = 10
# The constants C and D of single-player UCB, as in the authors' program.
_EXPLORATION, _VARIANCE_PRIOR = 0.5, 10_000.0
_PRIME = 2_147_483_647  # as a stride, it visits every move exactly once

# The fields of an edge.
_CHILD, _NEXT_CHILD_EDGE, _PARENT, _NEXT_PARENT_EDGE = range(4)
# The indices of `SearchGraph.counts`.
_NODES, _ITERATIONS = range(2)


class DistinctRows(NamedTuple):
    """The table after merging rows with equal codes."""

    codes: np.ndarray  # (n_columns, n_rows)
    weights: np.ndarray
    multiplicities: np.ndarray  # the number of original rows in each
    has_positive: np.ndarray
    is_nominal: np.ndarray
    n_codes: np.ndarray
    sorted_rows: np.ndarray  # (n_columns, n_rows): row indices sorted by code
    code_offsets: np.ndarray  # (n_columns, max_code + 2): where each code starts in sorted_rows
    moves: np.ndarray  # (n_moves, 2): a column, and a code or one of the two bound constants


class SearchGraph(NamedTuple):
    """Node 0 is the root. Iteration i creates edge i, and edge 0 terminates a list."""

    rules: np.ndarray  # (2 * capacity, n_columns, 2): each node's rule, then each rollout's best rule
    rule_weights: np.ndarray
    visit_counts: np.ndarray
    max_rewards: np.ndarray
    reward_sums: np.ndarray
    squared_reward_sums: np.ndarray
    first_move: np.ndarray
    tried_move_counts: np.ndarray
    is_exhausted: np.ndarray
    last_update: np.ndarray  # the last iteration that backpropagated through the node
    child_list_head: np.ndarray
    parent_list_head: np.ndarray
    edges: np.ndarray  # (capacity, 4)
    hash_table: np.ndarray
    counts: np.ndarray
    rng_state: np.ndarray


class IterationBuffers(NamedTuple):
    rule: np.ndarray
    rows: np.ndarray  # the rows that `rule` covers come first
    covered_weights: np.ndarray  # (n_rows,): the row's weight while the rollout covers it, else 0
    refinable_columns: np.ndarray
    stack: np.ndarray


def allocate_iteration_buffers(table: DistinctRows, n_iterations: int) -> IterationBuffers:
    n_columns, n_rows = table.codes.shape
    return IterationBuffers(
        rule=np.zeros((n_columns, 2), np.int32),
        rows=np.zeros(n_rows, np.uint32),
        covered_weights=np.zeros(n_rows, np.int64),
        refinable_columns=np.zeros(n_columns, np.int64),
        stack=np.zeros(n_iterations + 1, np.int64),
    )


def create_search_graph(table: DistinctRows, n_iterations: int, seed: int) -> SearchGraph:
    capacity = n_iterations + 1
    graph = SearchGraph(
        rules=np.zeros((2 * capacity, len(table.codes), 2), np.int32),
        rule_weights=np.zeros(2 * capacity, np.int64),
        visit_counts=np.zeros(capacity, np.int64),
        max_rewards=np.zeros(capacity),
        reward_sums=np.zeros(capacity),
        squared_reward_sums=np.zeros(capacity),
        first_move=np.zeros(capacity, np.int64),
        tried_move_counts=np.zeros(capacity, np.int64),
        is_exhausted=np.zeros(capacity, bool),
        last_update=np.zeros(capacity, np.int64),
        child_list_head=np.zeros(capacity, np.int64),
        parent_list_head=np.zeros(capacity, np.int64),
        edges=np.zeros((capacity, 4), np.int64),
        hash_table=np.zeros(2 * capacity + 1, np.int64),
        counts=np.array([1, 0]),
        rng_state=create_rng_state(seed),
    )
    graph.rules[0, :, 1] = table.n_codes
    graph.first_move[0] = seed % max(len(table.moves), 1)
    return graph


@compile_helper
def _copy_rule(source: np.ndarray, destination: np.ndarray) -> None:
    for column in range(len(source)):
        destination[column, 0] = source[column, 0]
        destination[column, 1] = source[column, 1]


@compile_helper
def _filter_rows(codes: np.ndarray, bounds: np.ndarray, rows: np.ndarray) -> int:
    """Compact `rows` to those whose code is within the inclusive `bounds`, and return their count."""
    low, high = bounds[0], bounds[1]
    n_kept = uint64(0)
    for i in range(len(rows)):
        row = rows[i]
        rows[n_kept] = row
        n_kept += uint64((low <= codes[row]) & (codes[row] <= high))
    return int64(n_kept)


@compile_helper
def _find_covered_rows(table: DistinctRows, rule: np.ndarray, out: np.ndarray) -> int:
    """Write the rows that `rule` covers to `out`, and return their count."""
    most_selective_column = 0
    offset = 0
    n_covered = len(out)
    for column in range(len(rule)):
        start = table.code_offsets[column, rule[column, 0]]
        stop = table.code_offsets[column, rule[column, 1] + 1]
        if stop - start < n_covered:
            most_selective_column = column
            offset = start
            n_covered = stop - start
    source = table.sorted_rows[most_selective_column, offset:]
    for i in range(n_covered):
        out[i] = source[i]
    for column in range(len(rule)):
        if rule[column, 0] > 0 and column != most_selective_column:
            n_covered = _filter_rows(table.codes[column], rule[column], out[:n_covered])
    return n_covered


@compile_helper
def _select_node(graph: SearchGraph, n_moves: int) -> int:
    """Descend by single-player UCB to a node with an untried move. Return -1 if there is none."""
    reward_scale = max(graph.max_rewards[0], 1e-300)
    node = 0
    while graph.tried_move_counts[node] == n_moves:
        best_child = -1
        best_score = -1.0
        log_parent_visits = np.log(max(graph.visit_counts[node], 1))
        edge = graph.child_list_head[node]
        while edge:
            child = graph.edges[edge, _CHILD]
            edge = graph.edges[edge, _NEXT_CHILD_EDGE]
            if graph.is_exhausted[child]:
                continue
            n_visits = graph.visit_counts[child]
            mean_reward = graph.reward_sums[child] / n_visits
            variance = graph.squared_reward_sums[child] / n_visits - mean_reward**2
            score = graph.max_rewards[child] / reward_scale
            score += _EXPLORATION * np.sqrt(log_parent_visits / n_visits)
            score += np.sqrt(variance + _VARIANCE_PRIOR / n_visits)
            if score > best_score:
                best_child = child
                best_score = score
        if best_child < 0:
            graph.is_exhausted[node] = True
            if node == 0:
                return -1
        node = max(best_child, 0)
    return node


@compile_helper
def _expand_node(
    table: DistinctRows, graph: SearchGraph, node: int, rule: np.ndarray, out: np.ndarray
) -> int:
    """Apply to `rule` the node's next move that drops a row and keeps a positive.

    Writes the child's rows to `out` and returns their count, or 0 if no such move is left.
    """
    rows = out[: _find_covered_rows(table, rule, out)]
    n_moves = len(table.moves)
    while graph.tried_move_counts[node] < n_moves:
        move_index = (graph.first_move[node] + graph.tried_move_counts[node] * _PRIME) % n_moves
        column, move = table.moves[move_index, 0], table.moves[move_index, 1]
        graph.tried_move_counts[node] += 1
        if rule[column, 0] == rule[column, 1]:
            continue
        codes = table.codes[column]
        if move > 0:
            keeps_positive = False
            drops_row = False
            for row in rows:
                keeps_positive |= table.has_positive[row] & (codes[row] == move)
                drops_row |= codes[row] != move
                if keeps_positive and drops_row:
                    rule[column, 0] = move
                    rule[column, 1] = move
                    return _filter_rows(codes, rule[column], rows)
            continue
        is_lower = move == RAISE_LOWER_BOUND
        bound = _find_next_bound(codes, table.has_positive, rows, table.n_codes[column] + 1, is_lower)
        if bound > 0:
            rule[column, 0] = bound if is_lower else max(rule[column, 0], 1)
            rule[column, 1] = rule[column, 1] if is_lower else bound
            return _filter_rows(codes, rule[column], rows)
    return 0


@compile_helper
def _find_next_bound(
    codes: np.ndarray, has_positive: np.ndarray, rows: np.ndarray, code_limit: int, is_lower: bool
) -> int:
    """Return the code of the first positive row strictly inside the extreme code of `rows`, or 0.

    Depths count codes inward from the bound that moves. Code 0, a missing value, has depth 0 for both bounds.
    """
    min_depth = code_limit
    next_depth = code_limit
    extreme_has_positive = False
    for row in rows:
        depth = codes[row] if is_lower or codes[row] == 0 else code_limit - codes[row]
        if depth < next_depth:
            if depth < min_depth:
                if extreme_has_positive:
                    next_depth = min_depth
                min_depth = depth
                extreme_has_positive = False
            if depth == min_depth:
                extreme_has_positive |= has_positive[row]
            elif has_positive[row]:
                next_depth = depth
    if next_depth == code_limit:
        return 0
    return next_depth if is_lower else code_limit - next_depth


@compile_helper
def _insert_child(graph: SearchGraph, parent: int, rule: np.ndarray, n_moves: int) -> int:
    """Look up or create the node of `rule`, add an edge from `parent`, and return the node."""
    slot = 0
    for column in range(len(rule)):
        slot = ((slot * 1_000_003 + int64(rule[column, 0])) * 1_009 + int64(rule[column, 1])) % _PRIME
    while True:
        slot = (slot + 1) % len(graph.hash_table)
        node = graph.hash_table[slot]
        if node == 0:
            node = graph.counts[_NODES]
            graph.counts[_NODES] += 1
            graph.hash_table[slot] = node
            graph.first_move[node] = draw_integer(graph.rng_state, n_moves)
            _copy_rule(rule, graph.rules[node])
        is_equal = True
        for column in range(len(rule)):
            is_equal &= graph.rules[node, column, 0] == rule[column, 0]
            is_equal &= graph.rules[node, column, 1] == rule[column, 1]
        if is_equal:
            break
    edge = graph.counts[_ITERATIONS]
    graph.edges[edge, _CHILD] = node
    graph.edges[edge, _NEXT_CHILD_EDGE] = graph.child_list_head[parent]
    graph.edges[edge, _PARENT] = parent
    graph.edges[edge, _NEXT_PARENT_EDGE] = graph.parent_list_head[node]
    graph.child_list_head[parent] = edge
    graph.parent_list_head[node] = edge
    return node


@compile_helper
def _run_rollout(
    table: DistinctRows, graph: SearchGraph, node: int, buffers: IterationBuffers, n_rows: int
) -> int:
    """Refine `buffers.rule` at random, store the best rule on the way, and return max(its weight, 0).

    The rollout stops early once the covered positive weight cannot exceed the best weight.
    """
    rule, rows, covered_weights = buffers.rule, buffers.rows, buffers.covered_weights
    refinable_columns = buffers.refinable_columns
    result_index = len(graph.visit_counts) + graph.counts[_ITERATIONS]
    for row in range(len(covered_weights)):
        covered_weights[row] = 0
    total_weight = 0
    positive_weight = 0
    for i in range(n_rows):
        weight = table.weights[rows[i]]
        covered_weights[rows[i]] = weight
        total_weight += weight
        positive_weight += max(weight, 0)
    graph.rule_weights[node] = total_weight
    best_weight = max(total_weight, 0)
    n_refinable = len(rule)
    for column in range(n_refinable):
        refinable_columns[column] = column

    while n_refinable > 0 and positive_weight > best_weight:
        index = draw_integer(graph.rng_state, n_refinable)
        column = refinable_columns[index]
        is_nominal = table.is_nominal[column]
        low, high = int64(rule[column, 0]), int64(rule[column, 1])
        if is_nominal:
            new_low = _sample_covered_code(table, graph, column, rows, n_rows, covered_weights)
            new_high = new_low
        else:
            new_low, new_high = max(low, 1), high
        if new_low == 0 or (new_low >= new_high and not is_nominal) or low == high:
            n_refinable -= 1
            refinable_columns[index] = refinable_columns[n_refinable]
            continue
        if not is_nominal:
            step = 1 + draw_integer(graph.rng_state, min(new_high - new_low, _MAX_ROLLOUT_STEP))
            if draw_integer(graph.rng_state, 2):
                new_low += step
            else:
                new_high -= step
        rule[column, 0] = new_low
        rule[column, 1] = new_high

        # Scan the rows of the excluded codes or the covered rows, whichever are fewer.
        offsets, sorted_rows = table.code_offsets[column], table.sorted_rows[column]
        n_excluded = offsets[high + 1] - offsets[new_high + 1] + offsets[new_low] - offsets[low]
        if n_excluded < n_rows:
            for start, stop in ((offsets[low], offsets[new_low]), (offsets[new_high + 1], offsets[high + 1])):
                for position in range(uint64(start), uint64(stop)):
                    row = sorted_rows[position]
                    total_weight -= covered_weights[row]
                    positive_weight -= max(covered_weights[row], 0)
                    covered_weights[row] = 0
        else:
            codes = table.codes[column]
            total_weight = 0
            positive_weight = 0
            n_kept = uint64(0)
            for i in range(n_rows):
                row = rows[i]
                weight = covered_weights[row] * ((new_low <= codes[row]) & (codes[row] <= new_high))
                covered_weights[row] = weight
                total_weight += weight
                positive_weight += max(weight, 0)
                rows[n_kept] = row
                n_kept += uint64(weight != 0)
            n_rows = int64(n_kept)
        if total_weight > best_weight:
            best_weight = total_weight
            graph.rule_weights[result_index] = total_weight
            _copy_rule(rule, graph.rules[result_index])
    return best_weight


@compile_helper
def _sample_covered_code(
    table: DistinctRows,
    graph: SearchGraph,
    column: int,
    rows: np.ndarray,
    n_rows: int,
    covered_weights: np.ndarray,
) -> int:
    """Return the code in `column` of a random covered row, by rejection sampling from rows[:n_rows]."""
    while True:
        row = rows[draw_integer(graph.rng_state, n_rows)]
        if covered_weights[row] != 0:
            return int64(table.codes[column, row])


@compile_helper
def _update_ancestors(graph: SearchGraph, node: int, reward: float, stack: np.ndarray) -> None:
    """Update the statistics of `node` and of each of its ancestors exactly once."""
    iteration = graph.counts[_ITERATIONS]
    stack[0] = node
    stack_size = 1
    while stack_size:
        stack_size -= 1
        node = stack[stack_size]
        graph.visit_counts[node] += 1
        graph.max_rewards[node] = max(graph.max_rewards[node], reward)
        graph.reward_sums[node] += reward
        graph.squared_reward_sums[node] += reward * reward
        edge = graph.parent_list_head[node]
        while edge:
            parent = graph.edges[edge, _PARENT]
            edge = graph.edges[edge, _NEXT_PARENT_EDGE]
            if graph.last_update[parent] != iteration:
                graph.last_update[parent] = iteration
                stack[stack_size] = parent
                stack_size += 1


@compile_kernel
def run_tree_search(
    table: DistinctRows, graph: SearchGraph, buffers: IterationBuffers, n_samples: int, max_iterations: int
) -> None:
    """Iterate until the graph has had `max_iterations` iterations in total, or is exhausted.

    `n_samples` is the row count before deduplication, which converts a weight to WRAcc.
    """
    n_moves = len(table.moves)
    while graph.counts[_ITERATIONS] < max_iterations:
        parent = _select_node(graph, n_moves)
        if parent < 0:
            return
        _copy_rule(graph.rules[parent], buffers.rule)
        n_covered = _expand_node(table, graph, parent, buffers.rule, buffers.rows)
        if n_covered > 0:
            graph.counts[_ITERATIONS] += 1
            node = _insert_child(graph, parent, buffers.rule, n_moves)
            best_weight = _run_rollout(table, graph, node, buffers, n_covered)
            _update_ancestors(graph, node, best_weight / n_samples / n_samples, buffers.stack)


@compile_kernel
def find_first_dissimilar_rule(
    table: DistinctRows,
    rules: np.ndarray,
    selected_coverage: np.ndarray,
    selected_sizes: np.ndarray,
    max_similarity: float,
    row_buffer: np.ndarray,
) -> int:
    """Return the index of the first rule with Jaccard similarity <= `max_similarity` to all selected, or -1.

    `selected_coverage` has shape (n_selected, n_rows) and counts the original rows that each selected rule
    covers. `selected_sizes` holds its row sums.
    """
    for candidate in range(len(rules)):
        rows = row_buffer[: _find_covered_rows(table, rules[candidate], row_buffer)]
        is_similar = False
        for selected in range(len(selected_coverage)):
            size = 0
            intersection = 0
            for row in rows:
                size += table.multiplicities[row]
                intersection += selected_coverage[selected, row]
            union = size + selected_sizes[selected] - intersection
            is_similar = intersection / union > max_similarity or intersection == union
            if is_similar:
                break
        if not is_similar:
            return candidate
    return -1
