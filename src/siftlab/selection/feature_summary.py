"""The importance, direction and evidence of each selected column, given the columns before it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from siftlab.core.tags import TargetType
from siftlab.model_selection.task import Task
from siftlab.selection.encoded_task import EncodedTask
from siftlab.selection.score_test import ForwardRegression
from siftlab.selection.subset_size import NonlinearEvidence, compute_q_values

_MAX_EFFECT_P_VALUE = 0.1  # above this, no direction is stated
_MAX_NONLINEAR_P_VALUE = 0.01
_CATEGORY_PRIOR_ROWS = 10  # shrinks the mean of a rare category, which would otherwise be the extreme one


class _Effect(NamedTuple):
    direction: int
    text: str


def summarize_features(
    task: Task,
    encoded: EncodedTask,
    selected: list[int],
    n_required: int,
    evidence: NonlinearEvidence,
) -> pd.DataFrame:
    """Return AutoSelect's `summary_`."""
    regression = ForwardRegression(encoded)
    describer = _EffectDescriber(task, regression)
    p_values, importances, effects = [], [], []
    for column in selected:
        linear_p_value, curvature_p_value = regression.compute_p_values(column)
        p_values.append(evidence.combine_p_values(column, min(linear_p_value, curvature_p_value)))
        if min(linear_p_value, curvature_p_value) > _MAX_EFFECT_P_VALUE:
            is_nonlinear = p_values[-1] <= _MAX_NONLINEAR_P_VALUE
            effects.append(
                _Effect(0, "an interaction or a nonlinear effect" if is_nonlinear else "no clear effect")
            )
        else:
            effects.append(describer.describe_column(column, is_curved=curvature_p_value < linear_p_value))
        nonlinear_gains = [
            gain for gain, p_value in evidence.list_evidence(column) if p_value <= _MAX_NONLINEAR_P_VALUE
        ]
        additive_gain = regression.add_column_with_curvature(column, curvature_p_value)
        importances.append(max([additive_gain, *nonlinear_gains]))
    names = task.table.names
    return pd.DataFrame(
        {
            "feature": [names[column] for column in selected],
            "importance": importances,
            "direction": [effect.direction for effect in effects],
            "effect": [effect.text for effect in effects],
            "q_value": compute_q_values(np.array(p_values), evidence.n_tests),
            "required": np.arange(len(selected)) < n_required,
        }
    )


class _EffectDescriber:
    """Describes how the residuals of `regression` depend on a column."""

    def __init__(self, task: Task, regression: ForwardRegression) -> None:
        self._table = task.table
        self._regression = regression
        encoded = regression.task
        self._outputs = np.arange(encoded.outputs.shape[1])
        self._output_names: list[Any] = [f"label {index}" for index in self._outputs]
        if encoded.target_type == TargetType.REGRESSION:
            self._output_names = ["the target"]
        elif encoded.target_type == TargetType.CLASSIFICATION:
            class_indices = pd.unique(task.target.values[encoded.source_rows])
            self._output_names = [
                f"class {label}" for label in np.asarray(task.target.classes)[class_indices]
            ]
            if len(class_indices) == 2:
                self._outputs = class_indices.argmax(keepdims=True)

    def describe_column(self, column: int, is_curved: bool) -> _Effect:
        if self._table.nominal[column]:
            return self._describe_nominal(column)
        regression, encoded = self._regression, self._regression.task
        features = encoded.get_features([column])
        if is_curved:
            output, sign = self._find_strongest_output(abs(features[0]))
            return _Effect(0, f"{output} is {'lowest' if sign > 0 else 'highest'} at middle values")
        index = int(regression.test_each(regression.compute_feature_residuals(features)).argmin())
        if encoded.is_indicator[encoded.offsets[column] + index]:
            output, sign = self._find_strongest_output(
                np.isnan(self._table.values[encoded.source_rows, column])
            )
            return _Effect(0, f"{output} is {'higher' if sign > 0 else 'lower'} when it is missing")
        output, sign = self._find_strongest_output(features[0])
        return _Effect(sign, f"{output} {'rises' if sign > 0 else 'falls'} with it")

    def _find_strongest_output(self, feature: np.ndarray) -> tuple[str, int]:
        """Return the name of the output whose residuals covary most with `feature`, and the sign."""
        covariances = self._regression.residuals[self._outputs] @ (feature * self._regression.root_weights)
        index = abs(covariances).argmax()
        return self._output_names[self._outputs[index]], int(np.sign(covariances[index]))

    def _describe_nominal(self, column: int) -> _Effect:
        regression, encoded = self._regression, self._regression.task
        categories = self._table.categories[column]
        assert categories is not None
        values = self._table.values[encoded.source_rows, column]
        observed, codes = np.unique(
            np.nan_to_num(values, nan=len(categories)).astype(int), return_inverse=True
        )
        names = [*map(str, categories), "missing"]
        sums = np.array(
            [
                np.bincount(codes, residuals * regression.root_weights)
                for residuals in regression.residuals[self._outputs]
            ]
        )
        means = sums / (np.bincount(codes, encoded.weights) + _CATEGORY_PRIOR_ROWS)
        index = (means * sums).sum(axis=1).argmax()
        output = self._output_names[self._outputs[index]]
        highest, lowest = observed[means[index].argmax()], observed[means[index].argmin()]
        if len(observed) == 2:
            return _Effect(
                1 if highest > lowest else -1,
                f"{output} is higher for {names[highest]} than for {names[lowest]}",
            )
        return _Effect(0, f"{output} is highest for {names[highest]} and lowest for {names[lowest]}")
