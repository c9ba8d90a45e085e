"""The definition of a study for the report: its claims, exhibits and text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from siftlab.reporting.plot import Plot
from siftlab.reporting.table import Table
from siftlab.studies.claims import Claim, ClaimOutcome
from siftlab.studies.effects import Effect, compute_effects
from siftlab.studies.results import StudyResults
from siftlab.studies.verdicts import Reproduction, assess_reproduction


@dataclass(frozen=True)
class Study:
    """No text here may state a result, because a run with another config shows it too.

    Attributes
    ----------
    protocols : dict
        A description of each protocol. The first is the paper's, under which reproduction is assessed.
    subject : str
        The paper's method.
    metrics : mapping of str to bool
        The metrics of effects.csv, and whether higher is better. The first is the headline metric.
    main_baseline : str
        The method against which the conclusion states the effect.
    baseline_labels : mapping
        How a sentence names a baseline, such as "all features" for All.
    claim_datasets : mapping
        For each protocol, the data sets on which the claims are checked.
    effect_datasets : sequence of str
        The data sets over which the leak-free effects are estimated. Empty means all that were run.
    is_underspecified : bool
        Whether the paper's text leaves the method itself undetermined.
    describe_reproduction, explain_difference : callable
        From the results, a clause to add to the verdict on reproduction, and a sentence on why the
        published and leak-free results differ. Each may return "", for no clause and the default sentence.
    compare_published : callable
        Returns the rows of published.csv.
    select_table_scores : callable
        Returns the results from which the effects are computed, such as those at one subset size.
    specialize : callable
        Returns the study with the fields that depend on the config.
    """

    title: str
    protocols: dict[str, str]
    subject: str
    metrics: Mapping[str, bool]
    build_tables: Callable[[StudyResults], Iterable[Table]]
    build_figures: Callable[[StudyResults], Iterable[Plot]]
    main_baseline: str = ""
    baseline_labels: Mapping[str, str] = field(default_factory=dict)
    claims: tuple[Claim, ...] = ()
    claim_datasets: Mapping[str, Sequence[str]] = field(default_factory=dict)
    effect_datasets: Sequence[str] = ()
    is_underspecified: bool = False
    describe_reproduction: Callable[[StudyResults], str] = lambda results: ""
    explain_difference: Callable[[StudyResults], str] = lambda results: ""
    compare_published: Callable[[StudyResults], pd.DataFrame] | None = None
    select_table_scores: Callable[[StudyResults], StudyResults] = lambda results: results
    specialize: Callable[[Study, StudyResults], Study] = lambda study, results: study
    citation: str = ""
    question: str = ""  # the problem, and what the paper claims
    idea: str = ""  # how the method works
    caveats: str = ""
    advice: str = ""  # what siftlab offers for this problem, as a clause
    terms: dict[str, str] = field(default_factory=dict)
    departures: tuple[str, ...] = ()  # from the paper
    answer: str = ""  # the conclusion of a study without claims
    methods_text: str = ""  # the protocol, for a paper's methods section

    @property
    def metric(self) -> str:
        return next(iter(self.metrics))

    @property
    def first_protocol(self) -> str:
        return next(iter(self.protocols))

    def select_effect_results(self, results: StudyResults) -> StudyResults:
        """Drop the data sets that a user added, unless there are no others."""
        results = self.select_table_scores(results)
        names = [name for name in self.effect_datasets if name in results.datasets]
        return results.filter_datasets(names) if names else results

    def compute_headline_effects(self, results: StudyResults) -> list[Effect]:
        """Return the leak-free effect against `main_baseline`, under each classifier."""
        selected, higher_is_better = self.select_effect_results(results), self.metrics[self.metric]
        return compute_effects(
            selected, self.subject, self.metric, higher_is_better, baselines=[self.main_baseline]
        )

    def get_baseline_label(self, method: str) -> str:
        return self.baseline_labels.get(method, method)

    def evaluate_claims(self, results: StudyResults, protocol: str) -> list[ClaimOutcome]:
        """Return each claim's outcome. Data sets and methods that a user added do not enter."""
        if not self.claims:
            return []
        datasets = self.claim_datasets[protocol]
        methods = {name for claim in self.claims for name in claim.methods}
        methods.update(name for name, method in results.methods.items() if method.role != "compared")
        paper_results = results.filter_datasets(datasets).filter_methods(methods)
        return [claim.evaluate(paper_results, protocol, datasets) for claim in self.claims]

    def assess_reproduction(self, outcomes: Sequence[ClaimOutcome]) -> Reproduction:
        main_verdicts = [outcome.verdict for claim, outcome in zip(self.claims, outcomes) if claim.is_main]
        return assess_reproduction(main_verdicts, self.is_underspecified)
