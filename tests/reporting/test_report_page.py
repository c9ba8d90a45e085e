"""The report in a browser, built from small synthetic studies without the workflow."""

import contextlib
import copy
import re
import shutil
import subprocess
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from siftlab.core.dataset import Dataset
from siftlab.io.spreadsheet import to_csv
from siftlab.model_selection.records import COLUMNS
from siftlab.pipeline.config import complete_config, get_methods
from siftlab.pipeline.dataset_status import TABLE_PATH, DatasetStatus
from siftlab.pipeline.failures import FAILURE_COLUMNS
from siftlab.pipeline.jobs import robustness, summarize
from siftlab.pipeline.report_page import build_page_context, render_report
from siftlab.pipeline.specs import read_json
from tests.studies.running import run_study

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

PHONE = {"width": 390, "height": 740}
DESKTOP = {"width": 1366, "height": 768}
ALL_FEATURES = {"estimator": "siftlab.evaluation.controls.AllFeatures", "role": "control"}
SECTIONS = {
    "subgroups": {
        "settings": {"n_features": {"default": 2}},
        "methods": {
            "FSSD": {"estimator": "siftlab.subgroups.FSSD"},
            "FSSD++": {"estimator": "siftlab.subgroups.FSSDPlusPlus"},
        },
    },
    "streaming": {
        "protocols": ["nested"],
        "settings": {"curves": []},
        "methods": {
            "ADNR": {"estimator": "siftlab.multilabel.ADNR"},
            "LLSF": {"estimator": "siftlab.multilabel.LLSF", "size_from": "ADNR"},
            "All": ALL_FEATURES,
        },
    },
    "benchmark": {
        "settings": {"sizes": [14], "classifiers": ["linear"], "metrics": ["mean_absolute_error"]},
        "methods": {
            "ANOVA": {"estimator": "siftlab.selection.AnovaF"},
            "Random": {"estimator": "siftlab.evaluation.controls.RandomSubset"},
        },
    },
}


def make_datasets(study):
    rng = np.random.default_rng(0)
    tones = [f"AUXU{tone}{ear}" for tone in ("500", "1K1", "2K", "4K", "6K", "8K") for ear in "RL"]
    names = {"subgroups": ["nhanes", "sonar"], "streaming": ["birds", "yeast"], "benchmark": list("abcdef")}
    for name in names[study]:
        X = pd.DataFrame(
            rng.integers(60, size=(60, 40)), columns=tones + [f"x{n}" for n in range(28)], dtype=float
        )
        if study == "subgroups":
            steps = [
                {"step": "surveyed", "dropped": 0, "left": 70},
                {"step": "interviewed", "dropped": 10, "left": 60},
            ]
            y = (X.x0 > 30).map({True: "yes", False: "no"}).astype("category").rename("y")
            yield Dataset(name, X, y, positive="yes", exclusions=steps)
        elif study == "streaming":
            yield Dataset(name, X, (X[["x0", "x1", "x2"]] > 30).astype(int).add_prefix("label "))
        else:
            yield Dataset(name, X, (X.x0 + X.x1 + X.x2).rename("y"))


def summarize_study(study, config):
    """Run the study and its summary job in the working directory. Return the statuses and the tidy paths."""
    section, datasets = config[study], list(make_datasets(study))
    results = run_study(
        study, datasets, get_methods(section).values(), section["protocols"], **section["settings"]
    )
    Path(study).mkdir()
    frames = {kind: getattr(results, kind) for kind in COLUMNS} | {
        "failures": pd.DataFrame(columns=FAILURE_COLUMNS)
    }
    inputs = {kind: f"{study}/{kind}.csv" for kind in frames}
    for kind, frame in frames.items():
        Path(inputs[kind]).write_text(to_csv(frame))
    statuses = []
    for dataset in datasets:
        dataset.save(Path(TABLE_PATH.format(study=study, dataset=dataset.name)))
        statuses.append(asdict(DatasetStatus(dataset.name, study, "used", rows=60, features=40)))
    spec = {"study": study, "config": config, "statuses": statuses, "changes": []}
    summarize.run_job(spec, inputs, {"summary": f"{study}/summary.json", "page": f"{study}/report.html"})
    return statuses, inputs


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    """Has benchmark/report.html, and the page of the two papers in complete.html and incomplete.html."""
    directory = tmp_path_factory.mktemp("report")
    config, papers = complete_config({"folds": 3, **SECTIONS}), ["subgroups", "streaming"]
    with contextlib.chdir(directory):
        summarize_study("benchmark", config)
        subgroup_statuses, subgroup_paths = summarize_study("subgroups", config)
        spec = {"config": config, "statuses": subgroup_statuses + summarize_study("streaming", config)[0]}
        outputs = {name: f"robustness.{name}" for name in ("verdicts", "effects", "svg", "pdf", "summary")}
        robustness_spec = spec | {"config": config | {"studies": ["subgroups"]}}
        robustness.run_job(robustness_spec, {"tidy": subgroup_paths.values(), "variants": []}, outputs)
        summaries = [read_json(f"{study}/summary.json") for study in papers]
        context = build_page_context(spec, summaries, read_json(outputs["summary"]))
        Path("complete.html").write_text(render_report(context))

        summaries = copy.deepcopy(summaries)
        summaries[0]["failures"] = [
            dict(zip(FAILURE_COLUMNS, ["subgroups", "sonar", "Mine", "<b>Error</b>"]))
        ]
        spec["statuses"].append(asdict(DatasetStatus("adult", "subgroups")))
        Path("incomplete.html").write_text(render_report(build_page_context(spec, summaries)))
    return directory


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, directory):
    """The complete report, offline. A script error, a console message or a request fails the test."""
    page, events = browser.new_page(offline=True, viewport=DESKTOP), []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or events.append(request.url)
    )
    page.goto((directory / "complete.html").as_uri())
    yield page
    page.close()
    assert events == []


def get_top(page, selector):
    return page.locator(selector).bounding_box()["y"]


def get_view(page):
    """Return the protocol of the switch, that of the address, and that of the visible Table 2."""
    table_protocol = page.locator("#subgroups-table2 > div").evaluate_all(
        "versions => versions.find(div => getComputedStyle(div).display != "
        "'none').querySelector('caption').textContent"
    )
    in_address = re.search(r"protocol=([\w-]+)", page.url)
    return page.input_value("input[name=protocol]:checked"), in_address and in_address[1], table_protocol


def test_every_link_has_one_target(page):
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    targets = page.evaluate("[...document.querySelectorAll(`a[href^='#']`)].map(link => link.hash.slice(1))")
    assert len(ids) == len(set(ids))
    assert set(targets) <= set(ids)


def test_back_forward_and_reload_restore_position_and_protocol(page):
    page.locator("#subgroups-2").scroll_into_view_if_needed()
    claim_top = get_top(page, "#subgroups-2")
    page.click("#subgroups-2 a[href='#subgroups-table2']")
    page.check("input[value=paper]")
    table_top = get_top(page, "#subgroups-table2")
    assert 0 <= table_top < 100

    page.go_back()
    assert get_view(page) == ("nested", None, "Protocol: leak-free")
    assert get_top(page, "#subgroups-2") == pytest.approx(claim_top, abs=2)
    for navigate in (page.go_forward, page.reload):
        navigate()
        assert get_view(page) == ("paper", "optimistic", "Protocol: optimistic")
        assert get_top(page, "#subgroups-table2") == pytest.approx(table_top, abs=2)
        assert page.locator("#subgroups-table2 table:visible").count() == 1


def test_copied_address_restores_the_protocol_and_the_open_dataset(page, browser):
    page.check("input[value=paper]")
    page.click("#subgroups-data-sonar > summary")
    other_page = browser.new_page(viewport=DESKTOP)
    other_page.goto(page.url)
    assert get_view(other_page) == ("paper", "optimistic", "Protocol: optimistic")
    assert other_page.locator("#subgroups-dataset_sonar table:visible").count() == 1
    assert 0 <= get_top(other_page, "#subgroups-data-sonar") < 100
    other_page.close()


def test_switch_keeps_the_position_under_the_keyboard(page):
    page.evaluate("document.getElementById('streaming-3').scrollIntoView()")
    expected_top = get_top(page, "#streaming-3")
    page.focus("input[value=nested]")
    page.keyboard.press("ArrowRight")
    assert get_view(page)[0] == "paper"
    assert get_top(page, "#streaming-3") == pytest.approx(expected_top, abs=2)


def test_exhibits_are_labelled_as_the_papers_or_ours(page):
    titles = page.locator("#subgroups .exhibit > summary, #streaming .exhibit > summary").all_text_contents()
    assert all(title.endswith("the paper's, recomputed") == (" paper, " in title) for title in titles)
    assert all(title.endswith(("recomputed", "ours")) for title in titles)
    numbers = [title.split(":")[0] for title in titles if " paper, " in title]
    assert len(numbers) == len(set(numbers))
    assert {"FSSD++ paper, Table 3", "ADNR paper, Figure 1e"} <= set(numbers)
    assert "A bar joins methods whose ranks differ by less than the critical difference" in page.text_content(
        "#streaming-figure1_coverage"
    )


def test_nhanes_rules_claims_and_flow_chart_link_to_each_other(page):
    for source, target in [
        ("4", "rules_nhanes"),
        ("4", "cohort"),
        ("rules_nhanes", "4"),
        ("rules_nhanes", "cohort"),
        ("cohort", "3"),
        ("cohort", "rules_nhanes"),
    ]:
        assert page.locator(f"#subgroups-{source} a[href='#subgroups-{target}']").count() == 1


def test_downloads_are_numeric_csv_and_three_figure_formats(page):
    page.click("#subgroups-2 a[href='#subgroups-table2']")

    def download_file(name):
        with page.expect_download() as download:
            page.click(f"[download='subgroups_{name}']")
        return Path(download.value.path())

    table = pd.read_csv(download_file("table2_nested.csv"), index_col=0)
    assert table.pop("protocol").eq("nested").all()
    assert table.dtypes.eq(float).all()
    for suffix, signature in {"svg": b"<?xml", "pdf": b"%PDF", "png": b"\x89PNG"}.items():
        assert download_file(f"effects_nested.{suffix}").read_bytes().startswith(signature)


def test_first_screen_has_each_verdict_effect_and_picture(page):
    for selector in (".card .verdict", ".card .effect", ".card img"):
        boxes = [element.bounding_box() for element in page.locator(selector).all()]
        assert len(boxes) == 2
        assert all(box["y"] + box["height"] <= DESKTOP["height"] for box in boxes)


def test_phone_shows_the_verdicts_first_and_never_scrolls_sideways(page):
    page.set_viewport_size(PHONE)
    verdict_tops = [element.bounding_box()["y"] for element in page.locator(".verdict-list .verdict").all()]
    assert len(verdict_tops) == 2
    assert max(verdict_tops) < min(page.locator(".card").first.bounding_box()["y"], PHONE["height"])
    page.evaluate("document.querySelectorAll('details').forEach(details => details.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


@pytest.mark.parametrize(
    ("file", "exhibit"),
    [("complete.html", "subgroups-rules_sonar"), ("benchmark/report.html", "benchmark-differences")],
)
def test_phone_shows_the_key_column_on_screen(page, directory, file, exhibit):
    page.set_viewport_size(PHONE)
    page.goto(f"{(directory / file).as_uri()}#{exhibit}")
    box = page.locator(f"#{exhibit} td.key").first.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= PHONE["width"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_print_has_the_verdicts_on_page_one_and_restores_closed_sections(page):
    n_open = page.locator("details[open]").count()
    pdf = page.pdf()
    pages = (
        subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode().split("\f")
    )
    assert pages[0].count("not tested") == 2
    assert "critical F" in "".join(pages)  # from a section that is closed on screen
    assert page.locator("details[open]").count() == n_open


def test_robustness_is_shown_when_present_and_explained_when_absent(page):
    assert page.locator("#subgroups-robustness img").is_visible()
    assert "snakemake --cores all robustness" not in page.inner_text("#subgroups")
    assert "snakemake --cores all robustness" in page.inner_text("#streaming")


def test_missing_dataset_and_failed_method_come_first(page, directory):
    page.goto((directory / "incomplete.html").as_uri())
    problems = page.inner_text("#problems")
    assert "Missing from the subgroups study: adult." in problems
    assert "Mine failed on sonar (<b>Error</b>)" in problems
    assert get_top(page, "#problems") < get_top(page, ".overview")
    assert "unavailable" in page.inner_text("#subgroups-data-adult")


def test_benchmark_of_a_loss_prefers_the_lower_score_and_lists_every_feature(page, directory):
    page.goto((directory / "benchmark/report.html").as_uri())
    assert "ANOVA is significantly better than Random" in page.inner_text(".effect")
    assert "lower is better" in page.inner_text("#benchmark-mean_absolute_error > summary")
    bold_columns = page.locator("#benchmark-mean_absolute_error td:has(b)").evaluate_all(
        "cells => cells.map(cell => cell.cellIndex)"
    )
    assert set(bold_columns) == {1}
    features = page.locator("#benchmark-dataset_a tbody tr").first.locator("td").last.text_content()
    assert len(features.split("; ")) >= 14
    assert "more" not in features
