"""The settings and the target type of the subgroup study."""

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
    sizes = settings["n_features"]
    return drop_unused_settings(settings, dataset, method) | {
        "n_features": sizes.get(dataset, sizes["default"])
    }


DECLARATION = Declaration(
    target_types=(TargetType.CLASSIFICATION,),
    settings={
        "n_features": {
            "type": "object",
            "required": ["default"],
            "additionalProperties": POSITIVE_INTEGER_SCHEMA,
        },
        "inner_folds": FOLD_COUNT_SCHEMA,
        "rules": {"enum": ["all", "best first"]},
    },
    get_job_settings=_get_job_settings,
    catalog_view="fssd",
    needs_positive_class=True,
)
