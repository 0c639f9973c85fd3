"""A calibration as JSON. The dataclasses' field names are its documented keys."""

import json
from dataclasses import asdict

from uncertlint.calibrate.calibration import Calibration
from uncertlint.calibrate.error_model import Noise
from uncertlint.calibrate.thresholds import Evaluation


def as_json(calibration: Calibration) -> str:
    table, evaluation = calibration.table, calibration.evaluation
    document = {
        "reading": table.reading_name,
        "truth": table.truth_name,
        "rows": len(table.reading),
        "dropped_rows": sum(map(len, table.dropped.values())),
        **asdict(calibration.model),
        "outliers": asdict(calibration.outliers) if calibration.outliers else None,
        "decision": _decision_json(evaluation, calibration.model.noise) if evaluation else None,
        "paste": asdict(calibration.paste),
    }
    return json.dumps(document, indent=2)


def _decision_json(evaluation: Evaluation, noise: Noise) -> dict[str, object]:
    comparison = evaluation.comparison
    document = asdict(evaluation)
    document["by_alpha"] = [
        {"alpha": alpha, "moved_threshold": comparison.moved_threshold(noise, alpha), **asdict(score)}
        for alpha, score in evaluation.by_alpha.items()
    ]
    return {**document.pop("comparison"), "break_even_alpha": comparison.break_even_alpha, **document}
