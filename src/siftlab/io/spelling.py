"""Alternative spellings of a category or of a missing value."""

import re
import unicodedata

import numpy as np
import pandas as pd

MISSING = re.compile(r"|\?|\.|NaN|nan|<NA>|NULL|\\N|(?i:n/a|#(n/a|div/0!|value!|ref!|name\?|num!|null!))")
# Among numbers these are missing values too; among words they may be categories.
MISSING_NUMBER = re.compile(
    r"na|n\.a\.?|nan|nat|<na>|null|none|nil|missing|unknown|\\n|[-–—.]+|\.[a-z]", re.IGNORECASE
)
BOOLEAN_WORD = re.compile(r"true|false|yes|no|[tfyn]", re.IGNORECASE)


def normalize_spelling(text: str, keep_codes: bool = False) -> str:
    """Return one key for texts that differ only in letter case, Unicode form or a final full stop.

    With `keep_codes`, case is significant in one or two letters, as in the genotypes Aa and aa.
    """
    normalized = unicodedata.normalize("NFKC", text).removesuffix(".")
    is_code = keep_codes and len(normalized) <= 2 and normalized.casefold() != "no"
    return normalized if is_code else normalized.casefold()


def merge_spellings(codes: np.ndarray, texts: pd.Series, keep_codes: bool = False) -> pd.Categorical:
    """Return `texts[codes]`, with equivalent spellings replaced by the most frequent one."""
    text_codes, distinct_texts = pd.factorize(texts)
    counts = np.bincount(text_codes[codes] + 1, minlength=len(distinct_texts) + 1)[1:]  # missing is -1
    spellings = distinct_texts.tolist()
    spelling_by_key: dict[str, str] = {}
    for index in np.argsort(-counts, kind="stable").tolist():
        key = normalize_spelling(spellings[index], keep_codes)
        spellings[index] = spelling_by_key.setdefault(key, spellings[index])
    return pd.Categorical(pd.array(spellings, "str")).take(text_codes[codes], allow_fill=True)
