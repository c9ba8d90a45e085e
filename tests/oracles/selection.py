"""Direct implementations of AutoSelect's kernels."""

import numpy as np


class ParkMillerGenerator:
    def __init__(self, seed):
        self.state = seed

    def draw_integer(self, upper_bound):
        self.state = self.state * 48271 % (2**31 - 1)
        return self.state % int(upper_bound)

    def draw_from_pool(self, pool, n_drawn):
        other = n_drawn + self.draw_integer(len(pool) - n_drawn)
        pool[n_drawn], pool[other] = pool[other], pool[n_drawn]
        return pool[n_drawn]


def compute_forest_gains(features, offsets, outputs, weights, settings, seed):
    """Grow the trees recursively on dense outputs, with the kernel's sequence of random draws."""
    generator = ParkMillerGenerator(seed)
    column_pool = list(range(len(offsets) - 1))
    row_pool = list(range(len(weights)))
    gains = np.zeros(len(column_pool))

    def compute_squared_error(rows):
        mean = np.average(outputs[rows], axis=0, weights=weights[rows])
        return weights[rows] @ ((outputs[rows] - mean) ** 2).sum(axis=1)

    def grow_node(rows):
        if len(rows) < settings.min_samples_split or (error := compute_squared_error(rows)) < 1e-9:
            return
        splits = []
        for n_drawn in range(min(len(column_pool), 4 * settings.max_features)):
            column = generator.draw_from_pool(column_pool, n_drawn)
            values = features[
                offsets[column] + generator.draw_integer(offsets[column + 1] - offsets[column]), rows
            ]
            if np.ptp(values) == 0:
                continue
            threshold = np.float32(
                float(values.min()) + float(np.ptp(values)) * generator.draw_integer(1024) / 1024
            )
            lower, upper = rows[values <= threshold], rows[values > threshold]
            splits.append(
                (error - compute_squared_error(lower) - compute_squared_error(upper), column, lower, upper)
            )
            if len(splits) == settings.max_features:
                break
        if splits:
            gain, column, lower, upper = max(splits, key=lambda split: split[0])
            gains[column] += max(gain - 2 * error / (len(rows) - 1), 0)
            grow_node(upper)
            grow_node(lower)

    for _ in range(settings.n_trees):
        grow_node(np.array([generator.draw_from_pool(row_pool, i) for i in range(settings.rows_per_tree)]))
    return gains / settings.n_trees


def predict_with_kernel(features, outputs, weights, group_ids, bandwidths):
    """Return leave-one-group-out Nadaraya-Watson predictions, of shape (n_outputs, n_rows)."""
    squared_distances = ((features[:, :, None] - features[:, None, :]).astype(float) ** 2).sum(axis=0)
    kernel = (
        (1 + squared_distances / bandwidths[:, None]) ** -16 * weights * (group_ids[:, None] != group_ids)
    )
    prior_weight = 0.3 * 1.25**-16
    sums = kernel @ outputs + prior_weight * np.average(outputs, axis=0, weights=weights)
    return sums.T / (kernel.sum(axis=1) + prior_weight)
