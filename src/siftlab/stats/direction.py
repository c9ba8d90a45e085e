"""Whether higher values of a metric are better, from its name."""

import re

_LOWER_IS_BETTER = re.compile(
    r"loss(es)?|err(ors?)?|logloss|r?mse|rmsle|msle|n?rmse|s?mape|mase|m(ed)?ae|mad|brier|deviance|perplexity"
    r"|regret|hamming|coverage|fpr|fnr|fdr|eer|wer|cer|aic|bic|nll|crps|ranks?|costs?|seconds|runtime"
    r"|timings?|latency"
)
_HIGHER_IS_BETTER = re.compile(
    r"acc(uracy)?|precision|recall|sensitivity|specificity|f\d|f|au(ro|pr)?c|roc|r2|mcc|kappa|wracc|lift"
    r"|tpr|ppv|jaccard|ndcg|map|stability|variance|correlation"
)


def infer_direction(metric_name: str) -> bool | None:
    """Return True if higher is better, False if lower is, and None if the name does not tell."""
    spaced_name = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", metric_name)
    words = re.findall(r"[a-z]+\d?", spaced_name.casefold())
    if "↑" in metric_name or words[:1] in (["neg"], ["d2"]):  # scikit-learn's negated losses and skill scores
        return True
    if "↓" in metric_name or {"loss", "error"}.intersection(words):
        return False
    if any(map(_HIGHER_IS_BETTER.fullmatch, words)):
        return True
    return False if any(map(_LOWER_IS_BETTER.fullmatch, words)) else None
