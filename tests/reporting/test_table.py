import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from siftlab.io.spreadsheet import read_csv, to_csv
from siftlab.reporting.exhibits import render_command_page
from siftlab.reporting.formats import P_VALUE, PERCENT, NumberFormat
from siftlab.reporting.latex import render_latex, render_latex_document
from siftlab.reporting.pages import render_html
from siftlab.reporting.renderers import render_csv, render_markdown, render_text
from siftlab.reporting.table import FooterRow, Mark, Table, append_mean_row, find_row_best

UNSAFE_NAMES = ["</script>", "=1+1", "50% _x", "$a$", "[a|b]", r"\input{x}", "-cmd", "'q", "NA", "σ ≥ 2"]

requires_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")


@pytest.fixture
def unsafe_table():
    values = pd.DataFrame({"@sum": -0.5}, index=pd.Index(UNSAFE_NAMES, name="column"))
    return Table("t", "A & B", values, NumberFormat(1), std=-values / 5, bold=values < 0)


@pytest.fixture
def mixed_table():
    values = pd.DataFrame(
        {
            "rows": [4177, 3],
            "share": [0.125, np.nan],
            "gain": [0.9, -1e-9],
            "p": [0.5, 1e-5],
            "valid": [True, False],
            "remark": [None, "3 of 4"],
        }
    )
    return Table(
        "t",
        "Title",
        values,
        {"share": PERCENT, "gain": NumberFormat(1, signed=True), "p": P_VALUE},
        lower=pd.DataFrame({"gain": [0.7]}),
        upper=pd.DataFrame({"gain": [1.1]}),
        marks=pd.DataFrame({"gain": [Mark.SUBJECT_BETTER]}),
        footer=[FooterRow("rank", {"gain": 1.5}, NumberFormat(2))],
        protocol="paper",
    )


def compile_latex(directory, source):
    (directory / "main.tex").write_text(source)
    command = ["pdflatex", "-halt-on-error", "-draftmode", "main.tex"]
    process = subprocess.run(command, cwd=directory, capture_output=True, input=b"")
    log = process.stdout.decode(errors="replace")
    assert process.returncode == 0, log[-800:]
    return log


def test_names_are_escaped_in_html_markdown_and_csv(unsafe_table):
    page = render_command_page("<b>", "", [unsafe_table])
    assert "&lt;/script&gt;" in page
    assert "</script>" not in page
    assert r"| \[a\|b\] | **-0.5 ± 0.1** |" in render_markdown(unsafe_table)
    expected = ["column,'@sum,'@sum sd", "</script>,-0.5,0.1", "'=1+1,-0.5,0.1"]
    assert render_csv(unsafe_table).splitlines()[:3] == expected


def test_csv_has_one_number_per_cell_and_no_footer(mixed_table):
    assert render_csv(mixed_table).splitlines() == [
        ",rows,share (%),gain,gain low,gain high,gain mark,p,valid,remark,protocol",
        "0,4177,12.5,0.9,0.7,1.1,subject better,0.500,yes,,paper",
        "1,3,,0.0,,,,1.0e-05,no,3 of 4,paper",
    ]


def test_text_applies_formats_and_aligns_columns(mixed_table):
    assert render_text(mixed_table).splitlines()[1:5] == [
        "        rows   share  gain                   p        valid  remark",
        "  0     4,177  12.5%  +0.9 (+0.7 to +1.1) •  0.500    yes    –",
        "  1     3      –      +0.0                   1.0e-05  no     3 of 4",
        "  rank                1.50",
    ]


def test_every_format_states_the_protocol(mixed_table):
    texts = [render(mixed_table) for render in (render_text, render_markdown, render_html)]
    assert all("Protocol: optimistic" in text for text in [*texts, render_latex(mixed_table, "t")])


def test_row_best_ties_within_rounding_error_and_mean_row_skips_incomplete_rows():
    values = pd.DataFrame({"a": [0.1 + 0.2, 1, 5], "b": [0.3, 3, np.nan]})
    assert find_row_best(values, higher_is_better=False)[:2].to_numpy().tolist() == [
        [True, True],
        [True, False],
    ]
    assert append_mean_row(values).loc["Mean"].tolist() == pytest.approx([0.65, 1.65])


def test_tidy_csv_round_trips_unsafe_text():
    expected = {"feature": [*UNSAFE_NAMES, ""], "value": [0.1 + 0.2] * 11}
    assert read_csv(io.StringIO(to_csv(pd.DataFrame(expected))), ["feature"]).to_dict("list") == expected


@requires_pdflatex
def test_latex_compiles_with_unsafe_names(unsafe_table, mixed_table, tmp_path):
    floats = [render_latex(unsafe_table, "unsafe"), render_latex(mixed_table, "mixed")]
    compile_latex(tmp_path, render_latex_document(floats))


@requires_pdflatex
@pytest.mark.parametrize("document_class", ["article", "IEEEtran", "elsarticle"])
def test_latex_table_of_twelve_methods_is_one_float_that_fits(document_class, tmp_path):
    if subprocess.run(["kpsewhich", f"{document_class}.cls"], capture_output=True).returncode:
        pytest.skip(f"needs {document_class}.cls")
    values = pd.DataFrame(np.random.default_rng(0).random((20, 12))).add_prefix("Method ")
    latex = render_latex(Table("t", "Score ↑", values, std=values / 10), "t")
    assert latex.count(r"\caption") == 1
    preamble = rf"\documentclass{{{document_class}}}\usepackage{{booktabs,graphicx}}"
    log = compile_latex(tmp_path, rf"{preamble}\begin{{document}}Text.{latex}\end{{document}}")
    assert "Overfull" not in log
    assert "too large" not in log
