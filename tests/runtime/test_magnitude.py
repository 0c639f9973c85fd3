import numpy as np
import pandas as pd
import pytest
from scipy import stats

from uncertain_t import Uncertain


@pytest.mark.parametrize("axes", [1, 2, 3])
@pytest.mark.parametrize("length", [0.0, 0.7, 5.0])
def test_a_length_is_noncentral_chi(axes, length):
    chance = stats.ncx2(axes, max(length / 0.5, 1e-9) ** 2).sf(((length + 0.4) / 0.5) ** 2)
    assert (Uncertain.magnitude(length, 0.5, axes) > length + 0.4).probability() == pytest.approx(chance, abs=0.02)


def test_it_keeps_the_value_its_sign_and_its_labels():
    lengths = Uncertain.magnitude(pd.Series([3.0, -3.0], index=["a", "b"]), sigma=0.1, axes=3)
    assert lengths.value.to_dict() == {"a": 3.0, "b": -3.0}
    assert (lengths > 2).pr(0.9).to_dict() == {"a": True, "b": False}
    assert (Uncertain.magnitude(np.float32(0.1), sigma=0, axes=2) > 0.1).pr(0.9) == (np.float32(0.1) > 0.1)


def test_axes_are_counted():
    with pytest.raises(ValueError, match="axes"):
        Uncertain.magnitude(1.0, sigma=1, axes=0)
