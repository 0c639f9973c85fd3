import numpy as np
import pandas as pd
import pytest

from uncertain_t import Uncertain

TRUTH, OLD, NEW = np.ones(100), np.repeat([1, 0], [70, 30]), np.repeat([1, 0], [77, 23])


@pytest.mark.parametrize("form", [list, pd.DataFrame, lambda labels: np.c_[labels, labels]])
def test_seven_mistakes_mended_and_none_made_is_a_gain(form):
    gain = Uncertain.accuracy_gain(form(TRUTH), form(NEW), form(OLD))
    assert gain.value == pytest.approx(0.07)
    assert (gain > 0).pr(0.99)
    assert not (Uncertain.proportion(77, 100) > Uncertain.proportion(70, 100)).pr(0.99)
