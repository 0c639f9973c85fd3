"""Draw a calibration: the errors and, with a threshold, what each α does."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from uncertlint.calibrate.calibration import Calibration
from uncertlint.calibrate.errors import CalibrationError
from uncertlint.calibrate.thresholds import Evaluation

_MOST_POINTS = 5000


def save_plot(calibration: Calibration, path: Path) -> None:
    evaluation = calibration.evaluation
    figure = Figure(figsize=(10, 7 if evaluation else 3.6), layout="constrained")
    formats = figure.canvas.get_supported_filetypes().keys() - {"pgf"}  # pgf needs LaTeX
    if path.suffix[1:].lower() not in formats:
        raise CalibrationError(f"--plot {path}: end the name with .png, .svg or .pdf")
    axes = figure.subplots(2 if evaluation else 1, 2, squeeze=False)
    _draw_errors(axes[0, 0], calibration)
    _draw_histogram(axes[0, 1], calibration)
    if evaluation:
        _draw_rates(axes[1, 0], evaluation)
        _draw_cost(axes[1, 1], evaluation)
    for panel in axes.flat:
        panel.legend(fontsize="small")
    try:
        figure.savefig(path, dpi=90)
    except OSError as error:
        raise CalibrationError(f"can't write {path}: {error.strerror}") from None


def _draw_errors(axes: Axes, calibration: Calibration) -> None:
    table, noise = calibration.table, calibration.model.noise
    shown = np.random.default_rng(0).permutation(len(table.reading))[:_MOST_POINTS]
    axes.plot(table.reading[shown], (table.reading - table.truth)[shown], ".", markersize=3, alpha=0.5)
    span = np.linspace(table.reading.min(), table.reading.max(), 200)
    band = 1.96 * noise.sigma(span)
    axes.fill_between(span, noise.offset - band, noise.offset + band, color="C1", alpha=0.2, label="95% of the model")
    axes.set_title("Error against reading")
    # Column names are text, even with dollar signs in them.
    axes.set_xlabel(table.reading_name, parse_math=False)
    axes.set_ylabel(f"{table.reading_name} − {table.truth_name}", parse_math=False)


def _draw_histogram(axes: Axes, calibration: Calibration) -> None:
    table, model = calibration.table, calibration.model
    error = table.reading - table.truth
    scores = (error - model.noise.offset) / model.noise.sigma(table.reading) if model.sigma else np.zeros_like(error)
    reach = max(4.0, float(np.abs(scores).max()))
    bins = int(np.clip(2 * np.sqrt(len(scores)), 10, 80))
    axes.hist(scores, bins=bins, range=(-reach, reach), density=True, label="measured")
    span = np.linspace(-4, 4, 200)
    axes.plot(span, np.exp(-(span**2) / 2) / np.sqrt(2 * np.pi), label="normal")
    axes.set(title=f"Bias {model.bias:.3g}, sigma {model.sigma:.3g}", xlabel="error, in sigmas", ylabel="density")


def _draw_rates(axes: Axes, evaluation: Evaluation) -> None:
    for colour, (name, label) in enumerate({"precision": "precision", "recall": "recall", "f1": "F1"}.items()):
        rates = np.array([getattr(score, name) for score in evaluation.by_alpha.values()], dtype=float)
        axes.plot(list(evaluation.by_alpha), rates, ".-", color=f"C{colour}", label=label)
        if (plain := getattr(evaluation.plain, name)) is not None:
            axes.axhline(plain, color=f"C{colour}", linestyle=":")
    axes.set(title="On held-out rows (dotted: the plain comparison)", xlabel="α")


def _draw_cost(axes: Axes, evaluation: Evaluation) -> None:
    best = evaluation.recommended_alpha
    axes.plot(list(evaluation.by_alpha), [score.cost for score in evaluation.by_alpha.values()], ".-", label=".pr(α)")
    axes.axhline(evaluation.plain.cost, color="grey", linestyle=":", label="plain comparison")
    axes.plot(best, evaluation.by_alpha[best].cost, "*", markersize=14, label=f"recommended: {best:g}")
    axes.set(title="Cost on held-out rows", xlabel="α", ylim=(0, None))
