"""Parsing of dates and durations in the formats that people write."""

import math
import re

import pandas as pd

_TIME = r"(,? ?T?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AP]M|Z|UTC|[-+]\d\d(:?\d\d)?)?)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
DATE = re.compile(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-\d\d|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d"
    rf"|\d\d?[- ]?{_MONTH}[- ]?\d{{4}}|\d\d?-{_MONTH}-\d\d|{_MONTH}( \d\d?,?)? \d{{4}}){_TIME}",
    re.IGNORECASE,
)
DURATION = re.compile(
    r"((?P<days>-?\d+) days?,? \+?)?(?P<sign>-)?(?P<hours>\d+):(?P<minutes>[0-5]\d)"
    r"(:(?P<seconds>[0-5]\d(\.\d+)?))?( ?(?P<meridiem>[AP]M))?",
    re.IGNORECASE,
)
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4}),?"


def parse_dates(texts: pd.Series) -> list[pd.Series]:
    """Return UTC times, with NaT for an invalid date; two interpretations if day and month are ambiguous."""
    texts = texts.str.strip()
    if texts.str.match(r"\d{4}").all():
        return [_parse_unambiguous(texts)]
    # As in Excel, a year of two digits lies between 1930 and 2029.
    for century, decade in (("20", "[0-2]"), ("19", "[3-9]")):
        short_year = rf"^(?P<start>\d\d?[-/.]\w+[-/.])({decade}\d)\b"
        texts = texts.str.replace(short_year, rf"\g<start>{century}\2", regex=True)
    day_first, month_first = (
        _parse_unambiguous(texts.str.replace(_YEAR_LAST, order, regex=True))
        for order in (r"\3-\2-\1", r"\3-\1-\2")
    )
    if day_first.equals(month_first) or texts.str.match(r"\d+\.").all():
        return [day_first]
    # Prefer more valid dates, and then the interpretation in which all are the first of a month.
    scores = [(dates.count(), (dates.dropna().dt.day == 1).all()) for dates in (day_first, month_first)]
    return [dates for dates, score in zip((day_first, month_first), scores) if score == max(scores)]


def _parse_unambiguous(texts: pd.Series) -> pd.Series:
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).dt.as_unit("us")
    failed = texts[dates.isna()]
    # The lenient parser would swap a month above 12 with the day.
    textual = failed[failed.str.contains("[A-SU-Ya-z]") & ~failed.str.match(r"\d{4}\W(1[3-9]|[2-9]\d)")]
    if len(textual):
        dates[textual.index] = pd.to_datetime(textual, format="mixed", errors="coerce", utc=True).dt.as_unit(
            "us"
        )
    return dates.dt.tz_localize(None)


def parse_duration(text: str) -> float:
    """Return the seconds of a duration, or of a time of day since midnight; NaN for any other text."""
    if not (match := DURATION.fullmatch(text)):
        return math.nan
    hours = int(match["hours"])
    if match["meridiem"]:
        hours = hours % 12 + 12 * (match["meridiem"].upper() == "PM")
    seconds = 3600 * hours + 60 * int(match["minutes"]) + float(match["seconds"] or 0)
    return 86_400 * int(match["days"] or 0) + (-seconds if match["sign"] else seconds)
