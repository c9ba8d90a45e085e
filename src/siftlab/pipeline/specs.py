"""A job spec holds every value that a job's outputs depend on. It is the rule's `params.spec`."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

type JobSpec = dict[str, Any]
type JobFiles = Mapping[str, Any]  # a rule's `input` or `output`: a path or a list of paths for each name


def compute_digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_json(path: str | Path) -> Any:
    return json.loads(Path(path).read_bytes())
