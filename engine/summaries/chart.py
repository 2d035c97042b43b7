"""The chart of a comparison: ROUGE and time for each strategy."""

from pathlib import Path

from citewell.engine.base.errors import InputError
from citewell.engine.base.files import replacing
from citewell.engine.summaries.types import ROUGE_KINDS, Comparison
from citewell.resources.messages import tr


def check_chart_path(path: Path) -> None:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(tr("{path}: a chart is saved as an image. End the name with .png, .svg or .pdf.", path=path))


def draw_chart(comparison: Comparison, path: Path) -> None:
    from matplotlib.figure import Figure

    table = comparison.table
    figure = Figure(figsize=(10, 4), layout="constrained")
    quality, cost = figure.subplots(1, 2, width_ratios=(2, 1))
    # Without references there is no ROUGE, and length is what can be compared.
    scored = all(row["with_reference"] for row in table)
    measures = (
        {kind: f"ROUGE-{kind.removeprefix('rouge')}" for kind in ROUGE_KINDS} if scored else {"words": tr("Words")}
    )
    width = 0.8 / len(table)
    for index, row in enumerate(table):
        places = [place - 0.4 + (index + 0.5) * width for place in range(len(measures))]
        quality.bar_label(quality.bar(places, [row[m] for m in measures], width, label=row["strategy"]), fontsize=8)
        cost.bar_label(cost.bar(row["strategy"], row["seconds"], color=f"C{index}"), fontsize=8)
    quality.set_xticks(range(len(measures)), list(measures.values()))
    quality.set_title(tr("Mean F1 against the references") if scored else tr("Mean length"))
    cost.set_title(tr("Seconds per document"))
    figure.legend(loc="outside lower center", ncols=len(table), frameon=False)
    for axes in (quality, cost):
        axes.spines[["top", "right"]].set_visible(False)
    with replacing(path) as temporary:
        figure.savefig(temporary, dpi=130)
