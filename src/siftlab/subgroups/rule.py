"""Rules: conjunctions of conditions in the columns' original units, as text, a pandas query or SQL."""

import keyword
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from siftlab.core.categories import format_category
from siftlab.core.encoding import to_pandas
from siftlab.core.errors import InputError
from siftlab.core.table import MixedTable

EPOCH = datetime(1970, 1, 1)
# DuckDB orders NaN above every number, so a comparison with this value detects it. SQLite has no NaN.
_SQL_MAX_NUMBER = "1e308"


class StorageType(StrEnum):
    """How a column is stored, where that changes the query or SQL that selects a condition's rows."""

    DEFAULT = "default"
    FLOAT = "float"  # a missing value can be NaN instead of NULL
    DURATION = "duration"  # the bounds are seconds
    ZONED_DATETIME = "zoned datetime"  # the bounds are UTC
    OBJECT = "object"  # categories without a literal, such as the intervals of `pd.cut`


class _MembershipSyntax(NamedTuple):
    equal: str
    not_equal: str
    member: str
    not_member: str
    brackets: str


_QUERY_SYNTAX = _MembershipSyntax("==", "!=", "in", "not in", "[]")
_SQL_SYNTAX = _MembershipSyntax("=", "<>", "IN", "NOT IN", "()")
_TEXT_SYNTAX = _MembershipSyntax("=", "is not", "in", "not in", "{}")


@dataclass(frozen=True)
class Condition(ABC):
    """A predicate on one column. A missing value satisfies it only if `missing` is True."""

    position: int
    name: str
    missing: bool = field(default=False, kw_only=True)
    storage_type: StorageType = field(default=StorageType.DEFAULT, kw_only=True)

    def covers(self, table: MixedTable) -> np.ndarray:
        values = table.values[:, self.position]
        is_satisfied = self._test_values(values)
        return is_satisfied | np.isnan(values) if self.missing else is_satisfied

    def to_query(self) -> str:
        is_identifier = self.name.isascii() and self.name.isidentifier() and not keyword.iskeyword(self.name)
        column = self.name if is_identifier else "`" + self.name.replace("`", "``") + "`"
        query = self._format_query(column)
        return f"({query} or {column}.isna())" if self.missing else query

    def to_sql(self) -> str:
        column = quote_sql(self.name, '"')
        sql = self._format_sql(column)
        return f"({sql} OR {self._format_sql_is_missing(column)})" if self.missing else sql

    def words(self, label: str | None = None, unit: str = "", values: Mapping[str, str] | None = None) -> str:
        """Return the condition as text, with the column's `label`, `unit` and value labels if given."""
        text = self._format_text(label or self.name, unit, values or {})
        return f"({text} or missing)" if self.missing else text

    def _format_sql_is_missing(self, column: str) -> str:
        if self.storage_type == StorageType.FLOAT:
            return f"{column} IS NULL OR {column} > {_SQL_MAX_NUMBER}"
        return f"{column} IS NULL"

    def _format_sql_is_present(self, column: str) -> str:
        if self.storage_type == StorageType.FLOAT:
            return f"{column} < {_SQL_MAX_NUMBER}"
        return f"{column} IS NOT NULL"

    @abstractmethod
    def _test_values(self, values: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _format_query(self, column: str) -> str: ...

    @abstractmethod
    def _format_sql(self, column: str) -> str: ...

    @abstractmethod
    def _format_text(self, column: str, unit: str, value_labels: Mapping[str, str]) -> str: ...


@dataclass(frozen=True)
class Range(Condition):
    """The interval from `low` to `high`, where None is unbounded. Dates are seconds since 1970.

    `high` is exclusive if `is_high_exclusive`. An exclusive date bound selects the same rows whether or not a
    database stores a time of day.
    """

    low: float | None
    high: float | None
    is_date: bool = False
    is_high_exclusive: bool = False

    def format_bound(self, bound: float) -> str:
        if not self.is_date:
            return _format_python_literal(bound)
        return str(EPOCH + timedelta(seconds=bound)).removesuffix(" 00:00:00")

    @property
    def _high_operator(self) -> str:
        return "<" if self.is_high_exclusive else "<="

    def _test_values(self, values: np.ndarray) -> np.ndarray:
        is_inside = values >= (-np.inf if self.low is None else self.low)
        if self.high is not None:
            is_inside &= values < self.high if self.is_high_exclusive else values <= self.high
        return is_inside

    def _format_query(self, column: str) -> str:
        if self.storage_type == StorageType.DURATION:
            column += ".dt.total_seconds()"
        return self._format_comparison(column, "==", *self._format_literals())

    def _format_text(self, column: str, unit: str, value_labels: Mapping[str, str]) -> str:
        low, high = (None if bound is None else self.format_bound(bound) for bound in (self.low, self.high))
        return f"{self._format_comparison(column, '=', low, high)} {unit}".rstrip()

    def _format_sql(self, column: str) -> str:
        # SQLite has neither durations nor time zones. It rejects this syntax, rather than select wrong rows.
        operand = f"epoch({column})" if self.storage_type == StorageType.DURATION else column
        prefix = "TIMESTAMPTZ " if self.storage_type == StorageType.ZONED_DATETIME else ""
        low, high = self._format_literals()
        terms = []
        if low is not None:
            terms.append(f"{operand} >= {prefix}{low}")
        if high is not None:
            terms.append(f"{operand} {self._high_operator} {prefix}{high}")
        elif self.storage_type == StorageType.FLOAT and not self.missing:
            terms.append(self._format_sql_is_present(column))
        return " AND ".join(terms)

    def _format_literals(self) -> list[str | None]:
        literals: list[str | None] = []
        for bound in (self.low, self.high):
            if bound is None:
                literals.append(None)
            elif self.storage_type == StorageType.ZONED_DATETIME:
                literals.append(f"'{EPOCH + timedelta(seconds=bound)}+00:00'")
            else:
                literals.append(f"'{self.format_bound(bound)}'" if self.is_date else self.format_bound(bound))
        return literals

    def _format_comparison(self, column: str, equal: str, low: str | None, high: str | None) -> str:
        if high is None:
            return f"{column} >= {low}"
        if low is None:
            return f"{column} {self._high_operator} {high}"
        if low == high and not self.is_date:  # pandas parses a string as a date only in an inequality
            return f"{column} {equal} {low}"
        return f"{low} <= {column} {self._high_operator} {high}"


@dataclass(frozen=True)
class OneOf(Condition):
    """Membership in `values`, or non-membership if `negated`. `codes` are their training codes."""

    values: tuple[Any, ...]
    codes: tuple[int, ...]
    negated: bool = False

    def _test_values(self, values: np.ndarray) -> np.ndarray:
        is_member = values == self.codes[0] if len(self.codes) == 1 else np.isin(values, self.codes)
        return ~(is_member | np.isnan(values)) if self.negated else is_member

    def _format_query(self, column: str) -> str:
        literals = [_format_python_literal(value) for value in self.values]
        if self.storage_type == StorageType.OBJECT:
            query = f"{'~' * self.negated}{column}.map('{{}}'.format).isin([{', '.join(literals)}])"
        else:
            query = self._format_membership(column, literals, _QUERY_SYNTAX)
        return f"({query} and {column}.notna())" if self.negated and not self.missing else query

    def _format_sql(self, column: str) -> str:
        sql = self._format_membership(column, list(map(format_sql_literal, self.values)), _SQL_SYNTAX)
        if self.negated and not self.missing and self.storage_type == StorageType.FLOAT:
            return f"{sql} AND {self._format_sql_is_present(column)}"
        return sql

    def _format_text(self, column: str, unit: str, value_labels: Mapping[str, str]) -> str:
        labels = [
            value_labels.get(str(value), value_labels.get(format_category(value), str(value)))
            for value in self.values
        ]
        return self._format_membership(column, labels, _TEXT_SYNTAX)

    def _format_membership(self, column: str, literals: list[str], syntax: _MembershipSyntax) -> str:
        if len(literals) == 1:
            return f"{column} {syntax.not_equal if self.negated else syntax.equal} {literals[0]}"
        operator = syntax.not_member if self.negated else syntax.member
        return f"{column} {operator} {syntax.brackets[0]}{', '.join(literals)}{syntax.brackets[1]}"


@dataclass(frozen=True)
class Missing(Condition):
    """The value is missing, or is present if `negated`."""

    negated: bool = False

    def _test_values(self, values: np.ndarray) -> np.ndarray:
        return np.isnan(values) != self.negated

    def _format_query(self, column: str) -> str:
        return f"{column}.notna()" if self.negated else f"{column}.isna()"

    def _format_sql(self, column: str) -> str:
        if self.negated:
            return self._format_sql_is_present(column)
        sql = self._format_sql_is_missing(column)
        return f"({sql})" if self.storage_type == StorageType.FLOAT else sql

    def _format_text(self, column: str, unit: str, value_labels: Mapping[str, str]) -> str:
        return f"{column} is not missing" if self.negated else f"{column} is missing"


@dataclass(frozen=True)
class Rule:
    """A conjunction of at most one condition per column. `str(rule)` is a `DataFrame.query` expression."""

    conditions: tuple[Condition, ...]

    def covers(self, table: MixedTable) -> np.ndarray:
        is_covered = np.ones(len(table.values), bool)
        for condition in self.conditions:
            is_covered &= condition.covers(table)
        return is_covered

    def words(self) -> str:
        return " and ".join(condition.words() for condition in self.conditions)

    def to_sql(self) -> str:
        return " AND ".join(condition.to_sql() for condition in self.conditions)

    def map_positions(self, positions: Sequence[int] | Mapping[int, int] | np.ndarray) -> Self:
        """Return the rule for a table in which column i of the current table is column `positions[i]`."""
        return type(self)(
            tuple(
                replace(condition, position=int(positions[condition.position]))
                for condition in self.conditions
            )
        )

    def __str__(self) -> str:
        return " and ".join(condition.to_query() for condition in self.conditions)


def compute_coverage_matrix(rules: Sequence[Rule], table: MixedTable) -> np.ndarray:
    """Return a boolean array of shape (n_rows, n_rules)."""
    return np.array([rule.covers(table) for rule in rules], bool).reshape(len(rules), len(table.values)).T


def add_storage_types(rule: Rule, X: Any) -> Rule:
    """Return `rule` with the storage type of each tested column of the training input `X`."""
    frame = to_pandas(X)
    conditions = []
    for condition in rule.conditions:
        if isinstance(frame, pd.DataFrame):
            storage_type = _infer_storage_type(frame.iloc[:, condition.position], condition)
        else:
            is_number = isinstance(condition, Range) and not condition.is_date
            storage_type = StorageType.FLOAT if is_number else StorageType.DEFAULT
        conditions.append(replace(condition, storage_type=storage_type))
    return Rule(tuple(conditions))


def _infer_storage_type(column: pd.Series, condition: Condition) -> StorageType:
    if isinstance(condition, OneOf) and not all(map(_has_literal, condition.values)):
        return StorageType.OBJECT
    dtype = column.cat.categories.dtype if column.dtype == "category" else column.infer_objects().dtype
    if dtype.kind == "m":
        return StorageType.DURATION
    if dtype.kind == "M" and getattr(getattr(dtype, "pyarrow_dtype", dtype), "tz", None) is not None:
        return StorageType.ZONED_DATETIME
    return StorageType.FLOAT if dtype.kind == "f" else StorageType.DEFAULT


def _has_literal(value: Any) -> bool:
    return isinstance(value, str | int | float | np.bool_ | np.integer | np.floating)


def to_builtin_value(value: Any) -> bool | int | float | str:
    """Convert `value` to a type that Python source, SQL and JSON have in common."""
    if isinstance(value, np.bool_ | np.integer | np.floating):
        value = value.item()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return value if isinstance(value, int | float) else str(value)


def _format_python_literal(value: Any) -> str:
    # pandas would parse a backtick as the start of a column name, even inside a string.
    return repr(to_builtin_value(value)).replace("`", r"\x60")


def format_sql_literal(value: Any) -> str:
    value = to_builtin_value(value)
    return quote_sql(value, "'") if isinstance(value, str) else repr(value).upper()


def quote_sql(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL text cannot contain a NUL character; got {text!r}.")
    return quote + text.replace(quote, 2 * quote) + quote
