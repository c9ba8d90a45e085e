"""A paper's summary: whether it reproduces, the leak-free effect, why the two differ, and what to use."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from siftlab.core.text import join_words
from siftlab.studies.claims import ClaimOutcome
from siftlab.studies.effects import Effect, Finding, compute_effects
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.study import Study
from siftlab.studies.verdicts import Reproduction, Verdict

_PLURAL_VERDICTS = {Verdict.HOLDS: "hold", Verdict.IN_PART: "hold in part", Verdict.FAILS: "do not hold"}


@dataclass(frozen=True)
class Conclusion:
    """`verdict` is a `Reproduction`. Each other field is one sentence, or "" if the run cannot say."""

    verdict: str = ""
    reproduction: str = ""
    effect: str = ""
    explanation: str = ""
    advice: str = ""


def draw_conclusion(study: Study, results: StudyResults, outcomes: Sequence[ClaimOutcome]) -> Conclusion:
    """`outcomes` are those of the claims under the paper's protocol."""
    if not study.claims:
        return Conclusion(effect=study.answer)
    verdict = study.assess_reproduction(outcomes)
    effect_results = study.select_effect_results(results)
    effects = compute_effects(effect_results, study.subject, study.metric, study.metrics[study.metric])
    return Conclusion(
        verdict,
        _describe_reproduction(study, results, outcomes, verdict),
        _describe_effect(study, study.compute_headline_effects(results)),
        study.explain_difference(results) or _compare_protocols(study, results),
        _write_advice(
            study, [effect for effect in effects if results.methods[effect.baseline].role == "control"]
        ),
    )


def _describe_reproduction(
    study: Study, results: StudyResults, outcomes: Sequence[ClaimOutcome], verdict: Reproduction
) -> str:
    if verdict == Reproduction.NOT_TESTED:
        return "This run lacks the data sets, methods or protocol to test the paper's main claims."
    counts = Counter(outcome.verdict for claim, outcome in zip(study.claims, outcomes) if claim.is_main)
    parts = [
        f"{counts[kind]} {kind if counts[kind] == 1 else plural}"
        for kind, plural in _PLURAL_VERDICTS.items()
        if counts[kind]
    ]
    scope = " for our reconstruction" if verdict == Reproduction.UNDERSPECIFIED else ""
    sentence = f"{verdict.capitalize()}: of {counts.total()} main claims, {join_words(parts)}{scope}"
    detail = study.describe_reproduction(results)
    return f"{sentence}; {detail}." if detail else f"{sentence}."


def _describe_effect(study: Study, effects: Sequence[Effect]) -> str:
    if not effects:
        return ""
    clauses = []
    for effect in effects:
        classifier = f" with {effect.classifier}" if len(effects) > 1 else ""
        finding = effect.describe_finding()
        if effect.n_datasets < 2:
            clauses.append(f"undetermined{classifier}")
            continue
        interval = f"{'' if clauses else '95% interval '}{effect.describe_interval()}"
        if effect.finding == Finding.TOO_FEW:
            estimate = (
                get_metric_display(effect.metric).number_format.as_signed().format_number(effect.difference)
            )
            clauses.append(f"{estimate}{classifier} ({interval}: {finding})")
        else:
            clauses.append(f"{finding}{classifier} ({interval})")
    n_datasets = effects[0].n_datasets
    return (
        f"Leak-free on {n_datasets} data set{'s' if n_datasets > 1 else ''}, {study.subject}'s "
        f"{get_metric_display(study.metric).name} against {study.get_baseline_label(study.main_baseline)} is "
        f"{join_words(clauses)}."
    )


def _compare_protocols(study: Study, results: StudyResults) -> str:
    """Return how much of the published advantage comes from scoring on rows that the method has seen."""
    pair = [study.subject, study.main_baseline]
    differences = []
    for protocol in ("paper", "nested"):
        scores = results.get_mean_scores(study.metric, protocol, methods=pair).dropna()
        if scores.shape[1] < 2:
            return ""
        differences.append(scores[study.subject] - scores[study.main_baseline])
    optimistic, leak_free = differences[0].align(differences[1], join="inner")
    if optimistic.empty:
        return ""
    format_number = get_metric_display(study.metric).number_format.as_signed().format_number
    return (
        f"The paper scores on rows that the method has seen: on the {len(optimistic)} data sets run both "
        f"ways, that gives a difference of {format_number(optimistic.mean())}, and held-out rows give "
        f"{format_number(leak_free.mean())}."
    )


def _write_advice(study: Study, control_effects: Sequence[Effect]) -> str:
    findings: dict[str, set[Finding]] = {}
    for effect in control_effects:
        findings.setdefault(study.get_baseline_label(effect.baseline), set()).add(effect.finding)
    superior = [label for label, values in findings.items() if values == {Finding.WORSE}]
    unbeaten = [label for label, values in findings.items() if Finding.BETTER not in values]
    if superior:
        clause = f"Prefer {join_words(superior, 'or')}, which scored better"
    elif unbeaten:
        clause = f"These data give no reason to prefer it to {join_words(unbeaten, 'or')}"
    elif findings:
        is_uniform = all(values == {Finding.BETTER} for values in findings.values())
        clause = "It beats every control" + ("" if is_uniform else " with at least one classifier")
    else:
        return ""
    return f"{clause}; {study.advice}." if study.advice else f"{clause}."
