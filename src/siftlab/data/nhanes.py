"""The 1999-2004 audiometry cohort, built from CDC's NHANES tables."""

import hashlib
import io
from collections.abc import Callable

import pandas as pd

from siftlab.core.dataset import Dataset
from siftlab.data.sources import FetchedFile

XPORT_HEADER = b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!"

_FREQUENCIES = {"500": "0.5", "1K1": "1", "2K": "2", "3K": "3", "4K": "4", "6K": "6", "8K": "8"}
THRESHOLDS = {
    f"AUXU{code}{ear[0].upper()}": f"{ear} ear, {khz} kHz"
    for ear in ("right", "left")
    for code, khz in _FREQUENCIES.items()
}
CAPTIONS = {
    "RIAGENDR": "sex",
    "RIDAGEYR": "age",
    "RIDRETH1": "race",
    "DMDBORN": "country of birth",
    "DMDEDUC2": "education",
    "AUQ030": "loud noise or music in the last 24 hours",
    "DIQ010": "diabetes",
    "BPQ020": "hypertension",
    **THRESHOLDS,
}
# The meanings of the codes 1, 2, ... in CDC's codebooks.
CODES = {
    "RIAGENDR": ["male", "female"],
    "RIDRETH1": ["Mexican American", "other Hispanic", "white", "black", "other"],
    "DMDBORN": ["US", "Mexico", "elsewhere"],
    "DMDEDUC2": ["under grade 9", "grades 9-11", "high school", "some college", "college graduate"],
    "AUQ030": ["yes", "no"],
    "DIQ010": ["yes", "no"],
    "BPQ020": ["yes", "no"],
}
_MEASUREMENTS = [*THRESHOLDS, "AUXU1K2R", "AUXU1K2L"]
_COMPONENTS = {
    "AUX": ["AUAEXSTS", "AUQ030", *_MEASUREMENTS],
    "AUQ": ["AUQ130"],
    "DIQ": ["DIQ010"],
    "BPQ": ["BPQ020"],
    "DEM": ["RIAGENDR", "RIDAGEYR", "RIDRETH1", "DMDBORN", "DMDEDUC2", "DMDCITZN"],
}

# Inclusion criteria, in order. The paper names four kinds of exclusion; these were fitted to its two counts.
CRITERIA: dict[str, Callable[[pd.DataFrame], pd.Series]] = {
    "examined": lambda rows: rows.AUAEXSTS.isin([1, 2]),
    "interviewed": lambda rows: rows.AUQ130.notna(),
    "all 16 readings present": lambda rows: rows[_MEASUREMENTS].notna().all(axis=1),
    "all 16 readings obtained": lambda rows: ~rows[_MEASUREMENTS].isin([666, 888]).any(axis=1),
    "noise exposure known": lambda rows: rows.AUQ030.isin([1, 2]),
    "diabetes known": lambda rows: rows.DIQ010.isin([1, 2, 3]),
    "hypertension known": lambda rows: rows.BPQ020.isin([1, 2]),
    "education known": lambda rows: rows.DMDEDUC2.between(1, 5),
    "country of birth known": lambda rows: rows.DMDBORN.isin([1, 2, 3]),
    "citizenship known": lambda rows: rows.DMDCITZN.isin([1, 2]),
    "1 kHz retest within 10 dB": lambda rows: (
        ((rows.AUXU1K1R - rows.AUXU1K2R).abs() <= 10) & ((rows.AUXU1K1L - rows.AUXU1K2L).abs() <= 10)
    ),
    "not deaf": lambda rows: rows.AUQ130.isin([1, 2, 3]),
    "diabetes not borderline": lambda rows: rows.DIQ010 != 3,
}


def read_component(file: FetchedFile) -> pd.DataFrame:
    """Read the columns that the cohort uses from one NHANES table, indexed by respondent."""
    name = file.copy["path"].rpartition("/")[2]
    columns = ["SEQN", *_COMPONENTS[name[:3]]]
    if name.endswith(".xpt"):
        table = pd.read_sas(io.BytesIO(file.content), format="xport")[columns]
        table = table.mask(table.abs() < 1e-70, 0.0)  # pandas reads a stored zero as 5.4e-79
    else:
        table = pd.read_csv(io.BytesIO(file.content), compression="xz", usecols=columns)[columns]
    return table.astype(float).set_index("SEQN").sort_index()


def hash_table(table: pd.DataFrame) -> str:
    return hashlib.sha256(table.reset_index().fillna(-999).to_numpy("<i8").tobytes()).hexdigest()


def is_valid_file(file: FetchedFile) -> bool:
    """Check the header and the cells: CDC publishes no checksums, and serves HTML for an unknown URL."""
    try:
        return (
            file.content.startswith(XPORT_HEADER) and hash_table(read_component(file)) == file.copy["cells"]
        )
    except ValueError, KeyError, TypeError, StopIteration:  # raised by pandas on a truncated file
        return False


def build_cohort(tables: list[pd.DataFrame]) -> Dataset:
    components = [
        pd.concat([table for table in tables if columns[0] in table]) for columns in _COMPONENTS.values()
    ]
    rows = pd.concat(components, axis=1, join="inner").sort_index()
    exclusions = [{"step": "in all five tables", "dropped": 0, "left": len(rows)}]
    for step, criterion in CRITERIA.items():
        kept = rows[criterion(rows)]
        exclusions.append({"step": step, "dropped": len(rows) - len(kept), "left": len(kept)})
        rows = kept
    rows = rows.reset_index()
    X = rows[list(CAPTIONS)].astype(dict.fromkeys(CODES, int)).astype(dict.fromkeys(CODES, "category"))
    return Dataset(
        "nhanes",
        X,
        rows.AUQ130.map({1: "No", 2: "Yes", 3: "Yes"}).astype("category").rename("hearing_loss"),
        positive="Yes",
        captions=CAPTIONS,
        units={"RIDAGEYR": "years"} | dict.fromkeys(THRESHOLDS, "dB"),
        value_captions={
            name: {str(code): label for code, label in enumerate(labels, 1)} for name, labels in CODES.items()
        },
        exclusions=exclusions,
    )
