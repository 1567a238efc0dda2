"""The experiment's charts, as SVG text."""

import io
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from modeling.evaluation.cells import CLASSIFIERS, METRICS, REPRESENTATIONS
from modeling.evaluation.summary import RANKED_METRICS, fewest_trees

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = dict(zip(REPRESENTATIONS, ("#E69F00", "#009E73", "#CC79A7", "#0072B2"), strict=True))
FILLS: dict[str, Any] = dict(zip(REPRESENTATIONS, ("left", "bottom", "none", "full"), strict=True))
SHAPES = dict(zip(CLASSIFIERS, "os^vD", strict=True))
GRID_COLOUR = "#E4E4E4"


def box_plots_svg(summary: dict[str, Any]) -> str:
    """The paper's Figure 6: how each cell's balanced accuracy and F1 spread over the folds."""
    rows = summary["rows"][::-1]
    figure = Figure(figsize=(11, 1.2 + 0.28 * len(rows)), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.05})
    for axes, metric in zip(panels, RANKED_METRICS, strict=True):
        for position, row in enumerate(rows):
            axes.boxplot(
                row[metric]["folds"],
                positions=[position],
                orientation="horizontal",
                widths=0.6,
                patch_artist=True,
                manage_ticks=False,
                boxprops={"facecolor": COLOURS[row["representation"]], "linewidth": 0.6},
                medianprops={"color": "black"},
                flierprops={"markersize": 3},
            )
        axes.set_yticks(range(len(rows)), [row["name"] for row in rows])
        axes.set_xlabel(METRICS[metric])
    return _svg(figure, "Balanced accuracy and F1 of each combination, over the folds")


def scatter_svg(summary: dict[str, Any]) -> str:
    """The paper's Figure 7: F1 against balanced accuracy, by mean and by median."""
    figure = Figure(figsize=(11, 6), layout="constrained")
    panels = figure.subplots(1, 2, sharex=True, sharey=True)
    for axes, statistic in zip(panels, ("mean", "median"), strict=True):
        for row in summary["rows"]:
            point = (row["balanced_accuracy"][statistic], row["f1"][statistic])
            axes.plot(*point, **_marker(SHAPES[row["classifier"]], row["representation"]))
        axes.set(title=f"{statistic.capitalize()} of the folds", xlabel=METRICS["balanced_accuracy"])
    panels[0].set_ylabel(METRICS["f1"])

    fills = [Line2D([], [], label=title, **_marker("h", name)) for name, title in REPRESENTATIONS.items()]
    shapes = [
        Line2D([], [], label=title, marker=SHAPES[name], color="dimgrey", linestyle="", markersize=8)
        for name, title in CLASSIFIERS.items()
    ]
    figure.legend(handles=fills, title="Representation", loc="outside right upper", frameon=False)
    figure.legend(handles=shapes, title="Classifier", loc="outside right center", frameon=False)
    return _svg(figure, "F1 against balanced accuracy for each combination")


def tree_search_svg(search: dict[str, Any]) -> str:
    """Balanced accuracy by number of trees, from a result of `search_trees`."""
    accuracy = search["balanced_accuracy"]
    fewest = fewest_trees(accuracy)
    figure = Figure(figsize=(11, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot(range(1, len(accuracy) + 1), accuracy, color=COLOURS["inter"])
    label = f"Fewest trees within 1% of {search['most_trees']}: {fewest}"
    axes.plot(fewest, accuracy[fewest - 1], "o", color="black", label=label)
    axes.set(xlabel="Trees", ylabel=METRICS["balanced_accuracy"])
    axes.legend(loc="lower right")
    return _svg(figure, "Balanced accuracy of INTER + PBC4cip by number of trees")


def _marker(shape: str, representation: str) -> dict[str, Any]:
    """The fill repeats what the colour says, for readers who cannot use colour."""
    return {
        "marker": shape,
        "color": COLOURS[representation],
        "fillstyle": FILLS[representation],
        "linestyle": "",
        "markersize": 8,
        "markeredgewidth": 1.4,
    }


def _svg(figure: Figure, title: str) -> str:
    for axes in figure.axes:
        axes.grid(color=GRID_COLOUR)
        axes.set_axisbelow(True)
        axes.spines[["top", "right"]].set_visible(False)
    text = io.StringIO()
    # With a fixed salt and no date, the same results give the same file.
    with mpl.rc_context({"svg.hashsalt": title}):
        figure.savefig(text, format="svg", metadata={"Title": title, "Date": None})
    return text.getvalue()
