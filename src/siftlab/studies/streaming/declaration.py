"""The settings and the target type of the streaming study."""

from siftlab.core.tags import TargetType
from siftlab.evaluation.method import Method
from siftlab.studies.declaration import (
    FOLD_COUNT_SCHEMA,
    POSITIVE_INTEGER_SCHEMA,
    Declaration,
    Settings,
    drop_unused_settings,
)


def _get_job_settings(settings: Settings, dataset: str, method: Method) -> Settings:
    # A curve follows the order of selection, up to the size that the method chose itself.
    has_curve = dataset in settings["curves"] and method.role == "compared" and not method.size_from
    return drop_unused_settings(settings, dataset, method) | {"curves": has_curve}


DECLARATION = Declaration(
    target_types=(TargetType.MULTILABEL,),
    settings={
        "curves": {"type": "array", "items": {"type": "string"}},
        "inner_folds": FOLD_COUNT_SCHEMA,
        "neighbours": POSITIVE_INTEGER_SCHEMA,
        "shuffle": {"type": "boolean"},
    },
    get_job_settings=_get_job_settings,
)
