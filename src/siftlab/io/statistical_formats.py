"""Stata, SPSS and SAS files, with their value labels and date formats."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from siftlab.core.errors import InputError

_READERS: dict[str, Any] = {
    ".dta": pyreadstat.read_dta,
    ".sav": pyreadstat.read_sav,
    ".zsav": pyreadstat.read_sav,
    ".por": pyreadstat.read_por,
    ".sas7bdat": pyreadstat.read_sas7bdat,
    ".xpt": pyreadstat.read_xport,
}
# Display formats that pyreadstat leaves as numbers: the unit of the stored value, which counts from 1960.
_SAS_DATE_FORMATS = (
    "DATE|DAY|DOWNAME|JULDAY|JULIAN|MONNAME|MONTH|MONYY|QTRR?|WEEKDA(TE|TX|Y)|WORDDAT[EX]|YEAR|YYMON|NLDATE[A-Z]*"
    "|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|(B|E|IS)8601DA"
)
_SAS_DATETIME_FORMATS = (
    "DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|(B|E|IS)8601D[NTZ]"
)
_UNIT_BY_FORMAT = {
    r"%-?t?d.*": "D",
    r"%-?t[cC].*": "ms",
    r"%-?tw.*": "week",
    r"%-?tm.*": "month",
    r"%-?tq.*": "quarter",
    r"%-?th.*": "half-year",
    rf"({_SAS_DATE_FORMATS})[\d.]*": "D",
    rf"({_SAS_DATETIME_FORMATS})[\d.]*": "s",
}
_MONTHS_BY_UNIT = {"month": 1, "quarter": 3, "half-year": 6}
_SPSS_DATE_FORMAT = re.compile(r"([AEJS]?DATE|DATETIME|MOYR|QYR|WKYR|YMDHMS)[\d.]*")  # seconds since 1582


def read_statistical_file(
    content: bytes, path: Path, suffix: str, encoding: str | None
) -> tuple[pd.DataFrame, dict[str, pd.Series], list[str]]:
    """Return the table, the stored codes of the labelled columns, and the partly labelled columns."""
    catalog_paths = [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]  # SAS's value labels
    catalog = next(filter(Path.is_file, catalog_paths), None) if suffix == ".sas7bdat" else None
    options: dict[str, Any] = {"encoding": encoding} if encoding and suffix != ".por" else {}
    try:
        frame, metadata = _READERS[suffix](io.BytesIO(content), dates_as_pandas_datetime=True, **options)
        label_sets = (pyreadstat.read_sas7bcat(catalog, **options)[1] if catalog else metadata).value_labels
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{path.name} cannot be read as a {suffix} file ({error}).") from None
    for name, display_format in metadata.original_variable_types.items():
        if display_format and frame[name].dtype.kind in "iuf":
            frame[name] = _convert_dates(
                frame[name], display_format, is_spss=suffix in (".sav", ".zsav", ".por")
            )
    stored_codes, partly_labelled = {}, []
    for name, label_set in metadata.variable_to_label.items():
        labels = label_sets.get(label_set, {})
        values = set(frame[name].dropna()) - {""}
        if values and values <= labels.keys():
            stored_codes[name] = frame[name]
            frame[name] = frame[name].map(labels).astype("category")
        elif values & labels.keys():
            partly_labelled.append(name)
    return frame, stored_codes, partly_labelled


def _convert_dates(values: pd.Series, display_format: str, is_spss: bool) -> pd.Series:
    """Return datetimes if the display format is one for dates, and otherwise the values."""
    if is_spss:
        if not _SPSS_DATE_FORMAT.fullmatch(display_format):
            return values
        return _add_offsets("1582-10-14", values * 1000, "ms")
    unit = next(
        (unit for pattern, unit in _UNIT_BY_FORMAT.items() if re.fullmatch(pattern, display_format)), None
    )
    if unit is None:
        return values
    if unit == "week":  # Stata's years have 52 weeks, each counted from 1 January
        return _add_offsets("1960", values // 52, "Y") + pd.to_timedelta(7 * (values % 52), "D")
    if unit in _MONTHS_BY_UNIT:
        return _add_offsets("1960-01", values * _MONTHS_BY_UNIT[unit], "M")
    return _add_offsets("1960-01-01", values, unit)


def _add_offsets(epoch: str, offsets: pd.Series, unit: str) -> pd.Series:
    timestamps = np.datetime64(epoch) + offsets.fillna(0).to_numpy(np.int64).astype(f"m8[{unit}]")
    return pd.Series(timestamps.astype("M8[us]"), offsets.index).mask(offsets.isna())
