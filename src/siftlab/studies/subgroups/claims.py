"""The FSSD++ paper's five claims, and the check of each."""

import pandas as pd

from siftlab.reporting.formats import NumberFormat
from siftlab.studies.claims import Claim, ClaimOutcome, format_count
from siftlab.studies.metric_display import get_metric_display
from siftlab.studies.results import StudyResults
from siftlab.studies.subgroups.aggregates import (
    FSSD,
    FSSD_MATCH,
    FSSD_PLUS,
    MCTS,
    TIE_TOLERANCE,
    get_majority_features,
)
from siftlab.studies.subgroups.targets import COHORT
from siftlab.studies.verdicts import Verdict, check_all_cases, combine_verdicts

WRACC_FORMAT = NumberFormat(6)

_TIED_DATASET = "dermatology"
_PUBLISHED_COHORT_SIZES = (5417, 5137)
_STEP_BEFORE_EXCLUSIONS = "interviewed"
_QUESTIONS = {"DIQ010": "diabetes", "BPQ020": "hypertension", "AUQ030": "recent loud noise"}
_TONES_KHZ = (3, 4, 6)


def _describe_cases(cases: pd.Series) -> str:
    exceptions = ", ".join(cases.index[~cases])
    return f"true on {format_count(cases)} sets" + (f"; not on {exceptions}" if exceptions else "")


def _check_against_fssd(results: StudyResults, protocol: str) -> ClaimOutcome:
    wracc = results.get_mean_scores("wracc", protocol, methods=[FSSD_PLUS, FSSD]).dropna()
    differences = wracc[FSSD_PLUS] - wracc[FSSD]
    # Held-out scores have sampling error, so there "equal" means within the equivalence margin.
    tolerance = TIE_TOLERANCE if protocol == "paper" else get_metric_display("wracc").margin
    is_equal = differences.abs() <= tolerance
    cases = (differences > TIE_TOLERANCE).where(differences.index != _TIED_DATASET, is_equal).astype(bool)
    return ClaimOutcome(
        check_all_cases(cases), _describe_cases(cases), wracc.assign(true=cases), WRACC_FORMAT
    )


def _check_against_mcts(results: StudyResults, protocol: str) -> ClaimOutcome:
    wracc = results.get_mean_scores("wracc", protocol, methods=[FSSD_PLUS, FSSD, MCTS]).dropna()
    lower_wracc = wracc[[FSSD_PLUS, FSSD]].min(axis=1)
    cases = lower_wracc - wracc[MCTS] > TIE_TOLERANCE
    measured, evidence = _describe_cases(cases), wracc.assign(true=cases)
    prefix_wracc = results.get_mean_scores("wracc_best_first", protocol)
    if MCTS in prefix_wracc:
        evidence["MCTS4DM's best first rules"] = prefix_wracc[MCTS]
        prefix_cases = lower_wracc - prefix_wracc[MCTS].reindex(wracc.index) > TIE_TOLERANCE
        evidence["true against those"] = prefix_cases
        measured += f". Against MCTS4DM's best first rules, true on {prefix_cases.sum()}"
    return ClaimOutcome(check_all_cases(cases), measured, evidence, WRACC_FORMAT)


def _check_cohort_size(results: StudyResults, protocol: str) -> ClaimOutcome:
    cohort = results.datasets[COHORT]
    rows_by_step = {step["step"]: step["left"] for step in cohort.exclusions}
    if _STEP_BEFORE_EXCLUSIONS not in rows_by_step:
        return ClaimOutcome(Verdict.NOT_TESTED, f"{len(cohort.X):,} rows, with no record of the exclusions")
    sizes = rows_by_step[_STEP_BEFORE_EXCLUSIONS], len(cohort.X)
    evidence = pd.DataFrame(
        {"the paper": _PUBLISHED_COHORT_SIZES, "ours": sizes}, pd.Index(["before", "after"], name="rows")
    )
    verdict = combine_verdicts(evidence["the paper"] == evidence["ours"])
    return ClaimOutcome(verdict, f"{sizes[0]:,} rows before and {sizes[1]:,} after", evidence)


def _check_cohort_features(results: StudyResults, protocol: str) -> ClaimOutcome:
    has_questions, has_tones, clauses, columns = {}, {}, [], {}
    for method in (FSSD, FSSD_PLUS, FSSD_MATCH):
        features = get_majority_features(results, COHORT, method, protocol)
        if method == FSSD_MATCH and not features:
            continue
        has_questions[method] = [name in features for name in _QUESTIONS]
        has_tones[method] = [any(name.startswith(f"AUXU{khz}K") for name in features) for khz in _TONES_KHZ]
        tone_clause = "" if method == FSSD else f" and {sum(has_tones[method])} of the 3 tones"
        clauses.append(f"{method} selects {sum(has_questions[method])} of the 3 questions{tone_clause}")
        columns[f"selected by {method}"] = has_questions[method] + has_tones[method]
    parts = [has_questions[FSSD], has_questions[FSSD_PLUS], has_tones[FSSD_PLUS]]
    verdict = combine_verdicts(check_all_cases(part) for part in parts)
    labels = pd.Index([*_QUESTIONS.values(), *(f"tone of {khz} kHz" for khz in _TONES_KHZ)], name="feature")
    return ClaimOutcome(verdict, "; ".join(clauses), pd.DataFrame(columns, labels))


def _check_predictive_value(results: StudyResults, protocol: str) -> ClaimOutcome:
    ratio, ppv = (
        results.get_mean_scores(metric, protocol)
        .reindex(index=[COHORT], columns=[FSSD_PLUS, FSSD])
        .loc[COHORT]
        for metric in ("ppv_paper", "ppv")
    )
    measured = (
        f"{ratio[FSSD_PLUS]:.3f} against {ratio[FSSD]:.3f} by the paper's ratio, which can exceed 1; "
        f"the true positive predictive values are {ppv[FSSD_PLUS]:.3f} and {ppv[FSSD]:.3f}"
    )
    evidence = pd.DataFrame({"the paper's ratio": ratio, "true value": ppv}).rename_axis("method")
    verdict = check_all_cases([ratio[FSSD_PLUS] > ratio[FSSD] + TIE_TOLERANCE])
    return ClaimOutcome(verdict, measured, evidence, NumberFormat(3))


CLAIMS = (
    Claim(
        1,
        "FSSD++ has a higher WRAcc than FSSD on every set but dermatology, where they are equal.",
        "true on 8 of 8 sets",
        _check_against_fssd,
        methods=(FSSD, FSSD_PLUS),
        basis="Reconstruction: textbook ReliefF with 10 neighbours. Leak-free, equal means within 0.0025.",
        exhibits=["table2", "published"],
        is_main=True,
    ),
    Claim(
        2,
        "FSSD and FSSD++ both have a higher WRAcc than MCTS4DM on every set.",
        "true on 8 of 8 sets",
        _check_against_mcts,
        methods=(FSSD, FSSD_PLUS, MCTS),
        basis="Reconstruction: our MCTS4DM for mixed columns, as the mean over its seeds.",
        exhibits=["table2", "best_first"],
        is_main=True,
    ),
    Claim(
        3,
        "The NHANES cohort has 5,417 rows before the exclusions and 5,137 after.",
        "5,417 and 5,137",
        _check_cohort_size,
        datasets=(COHORT,),
        basis="The filters were chosen to give these counts, so this is no independent confirmation.",
        exhibits=["cohort", "nhanes_exclusions"],
        apart="fitted",
    ),
    Claim(
        4,
        "On NHANES both methods select diabetes, hypertension and recent loud noise, "
        "and FSSD++ adds the hearing thresholds at 3, 4 and 6 kHz.",
        "3 questions for both, and 3 tones for FSSD++",
        _check_cohort_features,
        methods=(FSSD, FSSD_PLUS),
        datasets=(COHORT,),
        basis="Reconstruction: textbook ReliefF decides. The match count was fitted to the paper's features, "
        "and is only reported. Over folds, a feature counts if more than half of them select it.",
        exhibits=["table3", "table4", "rules_nhanes", "cohort"],
    ),
    Claim(
        5,
        "On NHANES the rules of FSSD++ have a higher positive predictive value than those of FSSD.",
        "FSSD++ higher, by the paper's ratio",
        _check_predictive_value,
        methods=(FSSD, FSSD_PLUS),
        datasets=(COHORT,),
        basis="Reconstruction of the cohort and of ReliefF. Measured loss is computed from the hearing "
        "thresholds, which only FSSD++ can select.",
        exhibits=["table3", "rules_nhanes"],
        apart="circular",
    ),
)
