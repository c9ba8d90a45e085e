"""Public data sets by name, and readers for your own files."""

lazy from siftlab.data.loading import load, load_dataset
lazy from siftlab.io.multilabel import read_multilabel
lazy from siftlab.io.tables import read_table

__all__ = ["load", "load_dataset", "read_multilabel", "read_table"]
