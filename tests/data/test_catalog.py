import csv

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from siftlab.core.dataset import Dataset
from siftlab.core.errors import InputError
from siftlab.data import load, load_dataset, nhanes, read_multilabel
from siftlab.data.catalog import get_entry, load_catalog
from siftlab.data.sources import FetchedFile

PACKAGED = ["abalone", "ecoli", "german", "glass", "hepatitis", "libras", "wdbc", "wine", "yeast"]
WIDE = [name for name, entry in load_catalog().items() if entry["files"][0][0]["path"].startswith("asu/")]
AUTHORS_FILES = {"automobile": "autos", "credit-approval": "credit", "mushroom": "mushrooms"}


@pytest.mark.parametrize(("name", "view"), [*((name, None) for name in PACKAGED), ("dermatology", "fssd")])
def test_packaged_dataset_matches_hash_after_save_and_open(name, view, monkeypatch, tmp_path):
    monkeypatch.delenv("SIFTLAB_MIRROR", raising=False)
    data = load_dataset(name, view)
    data.save(tmp_path / "table.parquet")
    reloaded = Dataset.load(tmp_path / "table.parquet")
    assert reloaded.compute_content_hash() == get_entry(name, view)["content"]
    assert_frame_equal(reloaded.X, data.X)


def test_load_rejects_content_hash_mismatch(monkeypatch):
    monkeypatch.setitem(load_catalog()["wine"], "drop", ["ash"])
    with pytest.raises(InputError, match="does not match"):
        load("wine")


def test_multilabel_entries_have_two_sources():
    for name, entry in load_catalog().items():
        for copies in entry["files"] if "labels" in entry else []:
            hosts = {address.split("/")[2] for copy in copies for address in copy.get("addresses", [])}
            assert len(hosts) + any("package" in copy for copy in copies) > 1, name


def test_load_rejects_unknown_name_and_view():
    with pytest.raises(InputError, match="Did you mean 'sonar'"):
        load("Sonnar")
    with pytest.raises(InputError, match="no view 'fssd'"):
        load("wine", view="fssd")


def read_manifest(mirror):
    return [row for row in csv.DictReader((mirror / "manifest.csv").read_text().splitlines()) if row["rows"]]


def test_catalog_shapes_match_manifest(mirror):
    files = {row["path"]: row for row in read_manifest(mirror)}
    names = [name for name, entry in load_catalog().items() if entry["files"][0][0]["path"] in files]
    assert len(names) > 50
    for name in names:
        parts = [files[copies[0]["path"]] for copies in load_catalog()[name]["files"]]
        X, _ = load(name)
        dropped = name == "wpbc"  # its follow-up time
        assert X.shape == (sum(int(part["rows"]) for part in parts), int(parts[0]["features"]) - dropped), (
            name
        )
        assert (X.dtypes == "category").sum() == int(parts[0]["n_nominal"]), name
        assert X.isna().sum().sum() == sum(int(part["missing_cells"]) for part in parts), name


@pytest.mark.parametrize(
    ("name", "shape", "n_nominal"),
    [
        ("kfcmi-anneal", (798, 38), 28),
        ("kfcmi-glass", (214, 10), 0),
        ("kfcmi-glass-no-id", (214, 9), 0),
        ("kfcmi-wpbc-no-id", (198, 32), 0),
        ("chd49", (555, 49), 0),
        ("foodtruck", (407, 21), 4),
    ],
)
def test_catalog_shapes_match_published_tables(mirror, name, shape, n_nominal):
    X, _ = load(name)
    assert (X.shape, (X.dtypes == "category").sum()) == (shape, n_nominal)


def test_asu_datasets_load_with_one_class_column(mirror):
    shapes = {name: (*X.shape, y.cat.categories.size) for name in WIDE for X, y in [load(name)]}
    assert len(shapes) == 17
    assert (shapes["colon"], shapes["warppie10p"]) == ((62, 2000, 2), (210, 2420, 10))


def test_read_multilabel_matches_manifest(mirror):
    for row in (row for row in read_manifest(mirror) if row["path"].startswith("mulan")):
        X, Y = read_multilabel(mirror / row["path"])
        assert (*X.shape, Y.shape[1]) == tuple(
            int(row[key]) for key in ("rows", "features", "classes_or_labels")
        )


def test_mulan_and_meka_enron_are_equal_and_yeast_keeps_split(mirror):
    mulan, meka = (
        read_multilabel(mirror / "mulan" / path) for path in ("enron/enron.arff", "enron-meka/ENRON-F.arff")
    )
    np.testing.assert_array_equal(mulan[0].astype(float), meka[0])
    np.testing.assert_array_equal(mulan[1], meka[1])
    yeast = load_dataset("yeast")
    assert_frame_equal(yeast.X[: yeast.n_train], read_multilabel(mirror / "mulan/yeast/yeast-train.arff")[0])


@pytest.mark.parametrize("name", [name for name, entry in load_catalog().items() if "views" in entry])
def test_fssd_views_equal_authors_files(mirror, name):
    authors_table = pd.read_csv(
        mirror / "fssd" / f"{AUTHORS_FILES.get(name, name)}.csv", sep="\t", na_filter=False
    )
    X, y = load(name, view="fssd")
    for (_, actual), (_, expected) in zip(X.items(), authors_table.iloc[:, :-1].items(), strict=True):
        assert actual.tolist() == expected.tolist()
    assert pd.factorize(y)[0].tolist() == pd.factorize(authors_table.iloc[:, -1])[0].tolist()


def test_nhanes_cohort_equals_reference(mirror, tmp_path):
    load_dataset("nhanes").save(tmp_path / "cohort.parquet")
    cohort = Dataset.load(tmp_path / "cohort.parquet")
    expected = pd.read_csv(mirror / "nhanes/expected_1999_2004_audiometry.csv").drop(columns="SEQN")
    assert_frame_equal(cohort.X.astype(int), expected.iloc[:, :-1])
    assert (cohort.X.dtypes == "category").sum() == 7
    assert cohort.y.tolist() == expected.hearing_loss.tolist()
    remaining_counts = [5742, 5418, 5417, 5297, 5265, 5264, 5263, 5214, 5212, 5209, 5198, 5195, 5192, 5137]
    assert [step["left"] for step in cohort.exclusions] == remaining_counts


def test_nhanes_reader_restores_zeros_and_rejects_truncated_files(mirror):
    copy = load_catalog()["nhanes"]["files"][-1][0]
    content = (mirror / copy["path"]).read_bytes()
    assert (nhanes.read_component(FetchedFile(content, copy, "")).RIDAGEYR == 0).sum() == 477
    assert nhanes.is_valid_file(FetchedFile(content, copy, ""))
    for length in (100, 1000, 8000, len(content) // 2):
        assert not nhanes.is_valid_file(FetchedFile(content[:length], copy, ""))
