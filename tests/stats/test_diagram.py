import io
import itertools

import numpy as np
import pandas as pd
import pytest

from siftlab.stats import against_rivals, cd_diagram, friedman


def make_friedman_result(names, n=12):
    noise = np.random.default_rng(0).normal(size=(n, len(names)))
    return friedman(pd.DataFrame(noise + np.arange(len(names)), columns=names))


@pytest.mark.parametrize("k", [2, 3, 8, 15, 30])
@pytest.mark.parametrize("stem", ["m", "a method whose name goes on and on for a whole line "])
def test_cd_diagram_labels_fit_and_never_overlap(k, stem):
    figure = cd_diagram(make_friedman_result([f"{stem}{i}" for i in range(k)]), title="Accuracy")
    boxes = [label.get_window_extent() for label in figure.axes[0].texts]
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())


def test_cd_diagram_bars_span_the_nemenyi_groups():
    test = make_friedman_result(list("abcdefg"))
    lines = {line.get_gid(): line for line in cd_diagram(test).axes[0].lines if line.get_gid()}
    unit = np.ptp(lines.pop("cd-ruler").get_xdata()) / test.cd
    spans = [np.array(line.get_xdata()) / unit + 1 for line in lines.values()]
    assert np.allclose(spans, [test.ranks[[group[0], group[-1]]] for group in test.groups])
    assert len({line.get_ydata()[0] for line in lines.values()}) == len(test.groups) > 1


def test_cd_diagram_does_not_parse_names_as_math():
    names = ["$a$", r"$\nosuchsymbol$", "50% _x", "</script>"]
    figure = cd_diagram(make_friedman_result(names))
    figure.savefig(io.BytesIO(), format="svg")
    labels = [label.get_text() for label in figure.axes[0].texts]
    assert all(any(label.startswith(name) for label in labels) for name in names)


def test_cd_diagram_with_comparisons_joins_only_methods_that_do_not_differ():
    base = np.linspace(0.5, 0.9, 8)
    scores = pd.DataFrame(
        {"mine": base, "better": base + 0.01, "similar": base + np.resize([0.02, -0.02], 8)}
    )
    test = friedman(scores)
    assert not test.differs("mine", "better")
    figure = cd_diagram(test, subject="mine", comparisons=against_rivals(scores, "mine"))
    [bar] = [line for line in figure.axes[0].lines if line.get_gid()]
    start, end = bar.get_xdata()
    assert start / end == pytest.approx((test.ranks["mine"] - 1) / (test.ranks["similar"] - 1))
