"""Run a study's experiments without the workflow, or build its results from given scores."""

import importlib

import pandas as pd

from siftlab.evaluation.experiment import Experiment
from siftlab.model_selection.records import COLUMNS
from siftlab.studies.declaration import get_declaration, get_defaults
from siftlab.studies.results import StudyResults
from siftlab.studies.tasks import build_task


def run_experiment(
    study, dataset, method, protocols=("nested",), n_folds=3, seed=0, reference_scores=None, **settings
):
    declaration = get_declaration(study)
    settings = declaration.get_job_settings(get_defaults(study)["settings"] | settings, dataset.name, method)
    task = build_task(dataset, declaration.reproduces_paper, is_user_table=False)
    design = importlib.import_module(f"siftlab.studies.{study}.design").build_design(
        dataset, task, settings, seed
    )
    return Experiment(design, dataset.name, method, n_folds, seed, reference_scores).run(protocols)


def run_study(study, datasets, methods, protocols, **settings):
    records = {}
    for dataset in datasets:
        for method in methods:
            reference = (
                records[dataset.name, method.size_from].to_frame("scores") if method.size_from else None
            )
            records[dataset.name, method.name] = run_experiment(
                study, dataset, method, protocols, reference_scores=reference, **settings
            )
    frames = {
        kind: pd.concat([part.to_frame(kind) for part in records.values()], ignore_index=True)
        for kind in COLUMNS
    }
    return build_results(datasets, methods, protocols, get_defaults(study)["settings"] | settings, **frames)


def build_results(datasets, methods, protocols, settings=None, **frames):
    """`frames` has the tidy rows of each kind that is not empty."""
    return StudyResults(
        **{kind: frames.get(kind, pd.DataFrame(columns=columns)) for kind, columns in COLUMNS.items()},
        datasets={dataset.name: dataset for dataset in datasets},
        methods={method.name: method for method in methods},
        protocols=list(protocols),
        settings=settings or {},
    )
