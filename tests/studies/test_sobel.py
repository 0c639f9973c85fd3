from skimage import data, filters, util

from fixtures.scoring import mistakes
from fixtures.sobel import edges, edges_after, study
from tests import manual


def test_the_fix_trades_false_edges_for_misses():
    image = util.img_as_float(data.camera())
    real = filters.sobel(image) > 0.1
    plain, fixed = edges.find_edges(image), edges_after.find_edges(image)
    assert not (fixed & ~plain).any()
    assert mistakes(plain, real).precision < 0.7 < 0.9 < mistakes(fixed, real).precision


def test_the_learned_operator_reaches_95_percent_precision_on_unseen_photographs(run_study):
    assert not set(study.TEST) & {*study.TRAINING, *study.VALIDATION}
    (command,) = manual.commands("case-studies", "python -m fixtures.sobel.study")
    single, averaged = run_study(*command, "--hidden", "8").values()
    assert abs(single.mean_error - study.PUBLISHED_ERROR) < 0.01
    for result in (single, averaged):
        plain, fixed, *_ = (row.mistakes for row in result.rows.values())
        assert fixed == result.by_alpha[0.9].mistakes
        assert fixed.false_alarms < plain.false_alarms / 2
        assert fixed.precision > 0.95 and fixed.recall > 0.65
