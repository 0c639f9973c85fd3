"""A calibration as text for people."""

import textwrap
from collections.abc import Iterator

from uncertlint.calibrate.calibration import Calibration
from uncertlint.calibrate.error_model import ErrorModel, Noise
from uncertlint.calibrate.outliers import Outliers
from uncertlint.calibrate.paste import Paste, beside_noise, minus
from uncertlint.calibrate.table.read import Table
from uncertlint.calibrate.thresholds import FOLDS, Evaluation, Score

FEW_ROWS = 30
_WIDTH = 100
_LINES_LISTED = 5


def as_text(calibration: Calibration) -> str:
    table, model, evaluation = calibration.table, calibration.model, calibration.evaluation
    lines = [f"{table.reading_name!r} against {table.truth_name!r}, {len(table.reading)} rows", ""]
    for label, finding in _findings(model, len(table.reading), calibration.paste.variable):
        lines += textwrap.wrap(finding, _WIDTH, initial_indent=f"  {label:<13}", subsequent_indent=" " * 15)
    if evaluation:
        lines += ["", *_decision_lines(evaluation, model.noise, calibration.paste.variable)]
    if outliers := calibration.outliers:
        lines += ["", *textwrap.wrap(_outlier_warning(outliers), _WIDTH)]
    return "\n".join([*lines, "", *_paste_lines(calibration.paste, model)])


def reading_notes(table: Table) -> Iterator[str]:
    """What was done to the table to read it."""
    if table.unit:
        yield f"read the numbers as written, without their {table.unit!r}"
    for reason, lines in table.dropped.items():
        yield f"dropped {len(lines)} row{'s' if len(lines) > 1 else ''} with {reason} ({_lines(lines)})"


def _outlier_warning(outliers: Outliers) -> str:
    return (
        f"Check {_lines(outliers.lines)} first: the reading is so far from the reference there that, without "
        f"{'them' if len(outliers.lines) > 1 else 'it'}, bias would be {outliers.bias_without:.3g} and sigma "
        f"{outliers.sigma_without:.3g}. Remove any typo or glitch that your program won't meet, and run again."
    )


def _lines(numbers: list[int]) -> str:
    listed = ", ".join(map(str, numbers[:_LINES_LISTED])) + (", ..." if len(numbers) > _LINES_LISTED else "")
    return f"line{'s' if len(numbers) > 1 else ''} {listed}"


def _findings(model: ErrorModel, rows: int, variable: str) -> Iterator[tuple[str, str]]:
    growth, tails, correlation, line = model.growth, model.tails, model.correlation, model.line
    verdict = "worth correcting" if model.noise.offset else "too small or too unsure to correct"
    bias = beside_noise(model.bias, model.sigma)
    yield "bias", f"{bias} (reading minus reference, give or take {2 * model.bias_standard_error:.2g}): {verdict}"
    if not model.sigma:
        yield "sigma", "0: the columns differ by a constant. Is the reference really an independent measurement?"
        return
    yield "sigma", f"{model.sigma:.3g}" + (f", a rough figure from only {rows} rows" if rows < FEW_ROWS else "")

    if line:
        fit = f"reading = {line.slope:.5g} * reference {minus(-line.intercept, line.residual_sigma)}"
        if line.worth_correcting:
            corrected = f"({variable} {minus(line.intercept, line.residual_sigma)}) / {line.slope:.6g}"
            fit += f". Using {corrected} would cut sigma to {line.residual_sigma / abs(line.slope):.3g}"
        yield "scale", fit

    thirds = f"{growth.sigma_of_small_readings:.3g} for the smallest third, {growth.sigma_of_large_readings:.3g}"
    trend = "the error grows with the reading" if growth.grows else "no clear growth with the reading"
    yield "growth", f"{trend} (sigma {thirds} for the largest)"

    beyond = f"{tails.share_beyond_3_sigma:.1%} of errors are beyond 3 sigma (0.3% if normal)"
    if tails.heavy:
        yield "tails", f"heavy: {beyond}. An alpha near 0 or 1 is less sure than it sounds"
    else:
        yield "tails", f"not heavy: {beyond}"

    successive = f"{correlation.lag_1:.2f} between successive errors"
    if not correlation.correlated:
        successive += ": little or none"
    elif correlation.lag_1 > 0:
        successive += (
            f": averaging helps less than it would seem ({rows} rows are worth {correlation.independent_rows:.0f}), "
            f"and the change from one reading to the next has sigma {correlation.sigma_of_change:.3g}"
        )
    yield "correlation", successive


def _decision_lines(evaluation: Evaluation, noise: Noise, variable: str) -> Iterator[str]:
    comparison, best = evaluation.comparison, evaluation.recommended_alpha
    sign, overall = ">" if comparison.above else "<", evaluation.plain_on_all_rows
    yield from textwrap.wrap(
        f"{variable} {sign} {comparison.threshold:.12g} is wrong on {overall.false_alarms + overall.misses} of the "
        f"rows (false alarms {overall.false_alarms}, misses {overall.misses}). "
        f"Below, the last {evaluation.scored_rows} rows "
        f"are scored in {FOLDS} blocks, each with the error measured on the rows before it. "
        f"A false alarm costs {comparison.false_alarm_cost:g} and a miss {comparison.miss_cost:g}.",
        _WIDTH,
    )
    yield ""
    yield _table_row("alpha", "fires at", "false alarms", "misses", "precision", "recall", "F1", "cost")
    yield _score_row("plain", f"{sign} {comparison.threshold:.12g}", evaluation.plain)
    for alpha, score in evaluation.by_alpha.items():
        moved = comparison.moved_threshold(noise, alpha)
        fires = "-" if moved is None else f"{sign} {beside_noise(moved, noise.floor)}"
        yield _score_row(f"{alpha:g}", fires, score) + ("  <- recommended" if alpha == best else "")
    yield ""
    yield from textwrap.wrap(_recommendation(evaluation), _WIDTH)


def _recommendation(evaluation: Evaluation) -> str:
    comparison, best = evaluation.comparison, evaluation.recommended_alpha
    cost, plain, expected = evaluation.by_alpha[best].cost, evaluation.plain.cost, evaluation.chosen_in_advance.cost
    advice = (
        f"Recommended alpha: {best:g}, at a cost of {_cost(cost)} against {_cost(plain)} for the plain comparison. "
        f"That is with hindsight; picking alpha from earlier rows alone cost {_cost(expected)}."
    )
    if expected >= plain:
        advice += " At these costs, expect no gain over the plain comparison."
    if evaluation.has_few_cases:
        advice += (
            f" The reference is past the threshold on {evaluation.scored_events} of {evaluation.scored_rows} scored "
            f"rows, too few on one side to be sure; the costs alone suggest {comparison.break_even_alpha:g}."
        )
    return advice


def _cost(cost: float) -> str:
    return f"{cost:.10g}"


def _table_row(*cells: str) -> str:
    return "".join(f" {cell:>{width}}" for cell, width in zip(cells, (6, 11, 13, 7, 10, 7, 6, 9), strict=True))


def _score_row(label: str, fires: str, score: Score) -> str:
    rates = ("-" if rate is None else f"{rate:.3f}" for rate in (score.precision, score.recall, score.f1))
    return _table_row(label, fires, str(score.false_alarms), str(score.misses), *rates, _cost(score.cost))


def _paste_lines(paste: Paste, model: ErrorModel) -> Iterator[str]:
    if paste.correction:
        yield "Correct the bias on the line that takes the reading, and paste the comment:"
        yield f"    {paste.variable} = ... {paste.correction}  {paste.sigma_comment}"
        yield f"(Left uncorrected, the reading is off by {model.rms_error:.3g}: use that as its sigma.)"
    else:
        yield "Paste on the line that takes the reading:"
        yield f"    {paste.variable} = ...  {paste.sigma_comment}"
        if paste.sigma_flag:
            yield f"or pass {paste.sigma_flag} to `uncertlint fix`."
    if paste.alpha_comment and paste.settings:
        yield "Paste on the comparison:"
        yield f"    {paste.alpha_comment}"
        yield "or, as the project's default, in pyproject.toml:"
        yield textwrap.indent(paste.settings, "    ")
