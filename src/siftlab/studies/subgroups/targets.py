"""The class that a data set's rules describe, and the measured hearing loss of NHANES."""

import numpy as np
import pandas as pd

from siftlab.core.dataset import Dataset

COHORT = "nhanes"


def get_positive_mask(dataset: Dataset) -> np.ndarray:
    return (dataset.y.astype(str) == dataset.positive).to_numpy(bool)


def has_measured_loss(X: pd.DataFrame) -> np.ndarray:
    """Return whether the worse ear's mean threshold exceeds 25 dB at 0.5 to 4 kHz, or 35 dB at 4 to 8 kHz."""

    def get_worse_ear_mean(*tones: str) -> np.ndarray:
        return np.max([X[[f"AUXU{tone}{ear}" for tone in tones]].mean(axis=1) for ear in "RL"], axis=0)

    return (get_worse_ear_mean("500", "1K1", "2K", "4K") > 25) | (get_worse_ear_mean("4K", "6K", "8K") > 35)
