"""One method's entry in the config. Importing this module loads no numerical library."""

import itertools
import math
import pkgutil
from dataclasses import dataclass, field
from typing import Any, Literal

type GridAxis = list[Any] | dict[str, float]  # a list of values, or start, stop and step


@dataclass(frozen=True)
class Method:
    """`role` says where results appear: `compared` in the paper's tables and tests, `extra` as a further
    row outside the tests, `control` in the table of controls."""

    name: str
    estimator: str
    params: dict[str, Any] = field(default_factory=dict)
    grid: dict[str, Any] = field(default_factory=dict)
    role: Literal["compared", "extra", "control"] = "compared"
    size_from: str | None = None
    repeats: int = 1
    datasets: list[str] | None = None
    protocols: list[str] | None = None

    @property
    def n_points(self) -> float:
        """The number of grid points, computed without listing them."""
        return math.prod(map(_count_axis_values, self.grid.values()))

    def list_grid_points(self) -> list[dict[str, Any]]:
        """Return the grid points, the last parameter varying fastest; one empty point if there is no grid."""
        axes = [_list_axis_values(axis) for axis in self.grid.values()]
        return [dict(zip(self.grid, point)) for point in itertools.product(*axes)]

    def build_estimator(self, seed: int) -> Any:
        return build_from_config({"estimator": self.estimator, "params": self.params}, seed)


def build_from_config(value: Any, seed: int | None) -> Any:
    """Replace each `{estimator: path, params: ...}` by an instance, and `{function: path}` by a function.

    Every estimator with a `random_state` receives `seed`, unless its `params` set one.
    """
    if isinstance(value, list):
        return [build_from_config(item, seed) for item in value]
    if not isinstance(value, dict):
        return value
    if "function" in value:
        return pkgutil.resolve_name(value["function"])
    if not isinstance(value.get("estimator"), str):
        return value
    params = {key: build_from_config(item, seed) for key, item in value.get("params", {}).items()}
    estimator = pkgutil.resolve_name(value["estimator"])(**params)
    if hasattr(estimator, "random_state") and "random_state" not in params:
        estimator.random_state = seed
    return estimator


def _count_axis_values(axis: GridAxis) -> float:
    if isinstance(axis, list):
        return len(axis)
    n_steps = (axis["stop"] - axis["start"]) / axis["step"] + 1e-9
    return max(math.floor(n_steps) + 1, 0) if math.isfinite(n_steps) else math.inf


def _list_axis_values(axis: GridAxis) -> list[Any]:
    if isinstance(axis, list):
        return axis
    return [round(axis["start"] + index * axis["step"], 12) for index in range(int(_count_axis_values(axis)))]
