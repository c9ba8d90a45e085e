"""The sentences, tables and plot of a SelectorValidation."""

import pandas as pd
lazy from matplotlib import pyplot
lazy from matplotlib.axes import Axes
lazy from matplotlib.ticker import NullLocator

from siftlab.core.style import COLORS
from siftlab.evaluation.subset_scores import SubsetScores
from siftlab.reporting.formats import P_VALUE, NumberFormat
from siftlab.reporting.table import Table

SUFFICIENT_LOSS = 0.01  # a subset within this of all features is large enough
_NEGLIGIBLE_LOSS = 0.005
_MAX_LISTED_NAMES = 8


def format_metric_name(name: str) -> str:
    for model in ("logistic", "linear", "trees"):
        name = name.replace(f"{model}_", f"{model}, ")
    return name.replace("roc_auc", "AUC").replace("_auc", " AUC").replace("r2", "R²").replace("_", " ")


def describe_selection(
    scores: SubsetScores, reliable: bool, method: str, selected: list[str], n_features: int
) -> str:
    chosen_score, all_score, none_score = (
        scores.get_fold_scores(name).mean() for name in ("chosen", "all", "none")
    )
    evidence = (
        f"On held-out rows its {format_metric_name(scores.primary_metric)} is {chosen_score:.3f}, "
        f"against {all_score:.3f} with all features and {none_score:.3f} with none."
    )
    difference, margin = scores.compare_subsets("chosen", "all")
    if not reliable:
        loss = f", and it loses {-difference:.3f} against all features" if difference < -margin else ""
        return f"Found nothing reliable: {method}'s choice does not clearly beat chance{loss}. {evidence}"
    if difference > max(margin, _NEGLIGIBLE_LOSS):
        comparison = "does better than all features"
    elif difference > -_NEGLIGIBLE_LOSS:
        comparison = "loses nothing against all features"
    elif difference >= -margin:
        comparison = f"scores {-difference:.3f} below all features, which is within the noise between folds"
    else:
        comparison = f"loses {-difference:.3f} against all features"
    sentences = [
        f"The choice is reliable, and {comparison}.",
        f"{method} keeps {len(selected):,} of {n_features:,} features: {_format_names(selected) or 'none'}.",
        evidence,
    ]
    curve = scores.compute_curve()
    sufficient_sizes = curve.features[curve.score >= all_score - SUFFICIENT_LOSS]
    if len(sufficient_sizes):
        size = round(sufficient_sizes.min())
        subject = "1 feature is" if size == 1 else f"{size:,} features are"
        sentences.append(f"{subject} enough to come within {SUFFICIENT_LOSS} of all.")
    elif len(curve) > 1:
        sentences.append(
            f"No size up to {round(curve.features.max()):,} comes within {SUFFICIENT_LOSS} of all."
        )
    if len(selected) < n_features and scores.compare_subsets("chosen", "random")[0] <= 0:
        sentences.append("Random subsets of the chosen size do as well.")
    return " ".join(sentences)


def build_feature_table(features: pd.DataFrame, is_ranked: bool, reliable: bool) -> Table:
    title = "Features, best first" if is_ranked else "Features, which this method does not rank"
    values = features.filter(["importance", "effect", "q_value", "share_of_folds"])
    values["near_copies"] = features.near_copies.map(_format_names)
    values.columns = [name.replace("q_value", "q-value").replace("_", " ") for name in values]
    formats = {
        "importance": NumberFormat(3),
        "q-value": P_VALUE,
        "share of folds": NumberFormat(0, 100, unit="%"),
    }
    note = "The share is of folds that chose the feature or a near copy of it."
    if "q-value" in values:
        note += " Among the features with a q-value below 0.05, about 5% at most are false discoveries."
    return Table(
        "features",
        title if reliable else "Features chosen, which may well be noise",
        values,
        formats,
        note=note,
        key_column="effect" if "effect" in values else None,
    )


def build_score_table(means: pd.DataFrame, name: str, title: str, note: str = "") -> Table:
    values = means.drop(columns="features").rename(columns=format_metric_name).T
    values.columns = [f"{subset} ({round(count, 1):g})" for subset, count in means.features.items()]
    note = f"In brackets: the number of features. {note}".rstrip()
    return Table(name, title, values, NumberFormat(3), note=note)


def plot_score_curve(scores: SubsetScores, method: str, ax: Axes | None) -> Axes:
    if ax is None:
        _, ax = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    curve = scores.compute_curve()
    sizes = scores.frame.groupby("subset", sort=False).features.mean()
    n_chosen, n_features = max(sizes["chosen"], 1), sizes["all"]
    ax.errorbar(
        curve.features,
        curve.score,
        curve.standard_error,
        marker="o",
        markersize=4,
        color=COLORS[0],
        label=method,
    )
    ax.plot(
        n_chosen,
        scores.get_fold_scores("chosen").mean(),
        "*",
        color=COLORS[1],
        markersize=14,
        zorder=3,
        label="the choice",
    )
    ax.plot(n_chosen, scores.get_fold_scores("random").mean(), "x", color=COLORS[4], label="random features")
    ax.axhline(
        scores.get_fold_scores("all").mean(),
        color=COLORS[2],
        linestyle="--",
        label=f"all {n_features:,.0f} features",
    )
    ax.axhline(scores.get_fold_scores("none").mean(), color=COLORS[7], linestyle=":", label="no features")
    ax.set(
        xscale="log",
        xlabel="number of features",
        ylabel=f"held-out {format_metric_name(scores.primary_metric)}",
    )
    ticks = curve.features.clip(lower=1)
    ax.set_xticks(ticks, [f"{round(size, 1):g}" for size in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2)
    return ax


def _format_names(names: list[str]) -> str:
    n_omitted = len(names) - _MAX_LISTED_NAMES
    return ", ".join(names[:_MAX_LISTED_NAMES]) + (f" and {n_omitted:,} more" if n_omitted > 0 else "")
