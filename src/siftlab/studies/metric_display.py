"""The label, number format and equivalence margin of each metric."""

from dataclasses import dataclass, field

from siftlab.reporting.formats import NumberFormat

SIZE_FORMAT = NumberFormat(1)


@dataclass(frozen=True)
class MetricDisplay:
    """`margin` is the largest negligible difference, in the units of scores.csv."""

    name: str
    number_format: NumberFormat = field(default_factory=NumberFormat)
    margin: float = 0.01
    is_proportion: bool = True

    @property
    def is_percentage(self) -> bool:
        return self.number_format.scale == 100

    @property
    def label(self) -> str:
        return f"{self.name} (%)" if self.is_percentage else self.name

    @property
    def title(self) -> str:
        return self.label[0].upper() + self.label[1:]

    @property
    def difference_label(self) -> str:
        return f"{self.name} (points)" if self.is_percentage else self.name

    def format_difference(self, value: float) -> str:
        return self.number_format.format_number(value) + (" points" if self.is_percentage else "")


_PERCENT_FORMAT = NumberFormat(2, scale=100)
_DISPLAYS = {
    "accuracy": MetricDisplay("accuracy", _PERCENT_FORMAT),
    "balanced_accuracy": MetricDisplay("balanced accuracy", _PERCENT_FORMAT),
    "wracc": MetricDisplay("WRAcc", margin=0.0025),  # 1% of its maximum
    "roc_auc": MetricDisplay("area under the ROC curve"),
    "f1_macro": MetricDisplay("macro F1"),
    "f1_micro": MetricDisplay("micro F1"),
    "r2": MetricDisplay("R²", is_proportion=False),
    "average_precision": MetricDisplay("average precision"),
    "one_error": MetricDisplay("one-error"),
    "ranking_loss": MetricDisplay("ranking loss", margin=0.0025),
    "hamming_loss": MetricDisplay("Hamming loss", margin=0.001),
    "coverage": MetricDisplay("coverage", NumberFormat(3), margin=0.1, is_proportion=False),  # in labels
    "stability": MetricDisplay("stability", NumberFormat(2), margin=0.05),
}


def get_metric_display(metric: str) -> MetricDisplay:
    return _DISPLAYS.get(metric) or MetricDisplay(
        metric.rpartition(".")[2].replace("_", " "), is_proportion=False
    )
