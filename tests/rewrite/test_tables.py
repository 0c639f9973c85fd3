"""A column keeps its error through what pandas programs do to a table."""

import pytest

from tests.rewrite.programs import rewritten

HEADER = """import sys
import pandas as pd
S = float(sys.argv[1])
table = pd.DataFrame({"group": list("aab")})
table["t"] = [1.0, 4.3, 7.0]  # uncertlint: sigma=S
"""


@pytest.mark.parametrize(
    "program",
    [
        "out = table.assign(f=table['t'] * 10)\nprint(*(out['f'] > 40))",
        "out = table.assign(f=lambda d: d['t'] * 10)\nprint(*(out['f'] > 40))",
        "table['f'] = table['t'] * 10\nout = table.drop(columns='t')\nprint(*(out['f'] > 40))",
        "print(*table.index.isin(table.loc[lambda d: d['t'] > 4].index))",
        "for _, rows in table.groupby('group'): print(*(rows['t'] > 4))",
        "def is_high(t): return t > 4\nprint(*table['t'].map(is_high))",
        "print(*table.apply(lambda row: row['t'] > 4, axis=1))",
    ],
)
def test_only_the_clear_row_passes(program):
    assert rewritten(program + "\n", header=HEADER).prints() == ["False", "False", "True"]


def test_two_spellings_of_a_column_still_share_out_every_row():
    program = "table['f'] = table['t'] * 10 + 1\nprint(*(table.f > 41), *(table['f'] <= 41))\n"
    assert rewritten(program, header=HEADER).prints() == ["False", "False", "True", "True", "True", "False"]
