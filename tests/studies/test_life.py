import numpy as np
import pytest

from fixtures.life import study
from tests import manual


@pytest.mark.parametrize("step", study.STEPS.values(), ids=study.STEPS)
def test_with_good_sensors_a_glider_glides(step):
    start = np.zeros((8, 8), dtype=bool)
    start[[0, 1, 2, 2, 2], [1, 2, 0, 1, 2]] = True
    board, rng = start, np.random.default_rng(0)
    for _ in range(4):
        board = step(board, 0.01, rng)
    assert (board == np.roll(start, (1, 1), axis=(0, 1))).all()


def test_the_prior_beats_the_plain_code_and_the_control_at_every_noise(run_study):
    (command,) = manual.commands("case-studies", "python -m fixtures.life.study")
    results = run_study(*command, "--games", "1")
    for noise in study.NOISES[1:]:
        ours, control, _ = results[noise]["with the prior"]
        assert ours.wrong < min(results[noise]["plain"].mistakes.wrong, control.wrong)
    assert results[0.4]["after fix"].mistakes.false_alarms < results[0.4]["plain"].mistakes.false_alarms / 2
