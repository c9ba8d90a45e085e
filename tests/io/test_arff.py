import numpy as np
import pytest

from siftlab.core.errors import InputError
from siftlab.data import read_multilabel, read_table
from siftlab.io.user_table import read_user_table

HEADER = """% a comment
@RELATION 'toy: {option}' % another
@Attribute first {{0,1}}
@attribute 'two words' REAL
@attribute colour {{'dark, red', "it's", '?'}}
@attribute last {{-1, +1}}
@DATA
"""
ROWS = "1, 2.5, \"it's\", -1 % trailing\n% between\n\n0,?,'?',+1\n{0 1, 3 +1}\n{}\n"


@pytest.fixture
def arff(tmp_path):
    def write(option="", rows=ROWS):
        (tmp_path / "toy-train.arff").write_text(HEADER.format(option=option) + rows)
        return tmp_path / "toy-train.arff"

    return write


def test_quotes_comments_and_sparse_rows(arff):
    table = read_table(arff())
    np.testing.assert_array_equal(table["two words"], [2.5, np.nan, 0, 0])
    assert table.colour.tolist() == ["it's", "?", "dark, red", "dark, red"]


@pytest.mark.parametrize(
    ("option", "label", "values"), [("-C 1", "first", [1, 0, 1, 0]), ("-C -1", "last", [0, 1, 1, 0])]
)
def test_meka_counts_labels_from_either_end(arff, option, label, values):
    X, Y = read_multilabel(arff(option))
    assert Y.to_dict("list") == {label: values}
    assert X.shape == (4, 3)
    assert read_multilabel(arff(option), labels=1)[1].equals(Y)


def test_a_label_that_is_no_target_is_no_feature(arff):
    table = read_user_table(arff("-C -2"), ["last"])
    assert list(table.data.X) == ["first", "two words"]
    assert table.summary.endswith("left out: colour.")


def test_mulan_labels_are_found_by_name_at_any_depth(arff, tmp_path):
    with pytest.raises(InputError, match=r"toy\.xml"):
        read_multilabel(arff())
    (tmp_path / "toy.xml").write_text(
        '<labels xmlns="http://mulan.sourceforge.net/labels">'
        '<label name="last"><label name="first"/></label></labels>'
    )
    X, Y = read_multilabel(arff())
    assert (list(X), list(Y)) == (["two words", "colour"], ["first", "last"])
    assert (
        list(read_multilabel(arff(), labels=1)[1])
        == list(read_multilabel(arff(), labels=["last"])[1])
        == ["last"]
    )


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,2\n", "line 8 has 2 values"),
        ("{9 1}\n", "not a sparse row"),
        ("1,x,'?',-1\n", "declared numeric"),
        ("1,2,blue,-1\n", "'blue'"),
        ("1,2,'?',-1,{3}\n", "row weight"),
        ("", "no rows"),
    ],
)
def test_broken_rows(arff, rows, cause):
    with pytest.raises(InputError, match=cause):
        read_table(arff(rows=rows))


def test_a_list_may_span_lines_and_dates_are_dates(save_file):
    header = "@relation r\n@attribute c\n{a, % first\n b,\n c}\n@attribute d date yyyy-MM-dd\n@data\n"
    table = read_table(save_file(header + "c,2020-02-01\na,?\n", "t.arff"))
    assert (table.c.tolist(), list(table.c.cat.categories)) == (["c", "a"], ["a", "b", "c"])
    assert table.d.dt.month.fillna(0).tolist() == [2, 0]
