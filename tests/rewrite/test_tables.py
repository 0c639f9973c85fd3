"""A column keeps its error through what pandas programs do to a table."""

import pytest

from tests.rewrite.programs import fix, rewritten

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
        "print(*table.assign(n=1, high=lambda d: d['t'] > 4)['high'])",
        "print(*table.apply(lambda row: row['t'] > 4, axis=1))",
    ],
)
def test_only_the_clear_row_passes(program):
    assert rewritten(program + "\n", header=HEADER).prints() == ["False", "False", "True"]


def test_two_spellings_of_a_column_still_share_out_every_row():
    program = "table['f'] = table['t'] * 10 + 1\nprint(*(table.f > 41), *(table['f'] <= 41))\n"
    assert rewritten(program, header=HEADER).prints() == ["False", "False", "True", "True", "True", "False"]


def test_an_assigned_column_that_is_only_averaged_is_a_statistic():
    program = "print(table.assign(high=lambda d: d['t'] > 4)['high'].mean())\n"
    assert fix(program, header=HEADER).obstacles == ["statistic"]


def test_a_mask_whose_opposite_is_a_query_stays():
    assert fix("print(table[table['t'] > 4], table.query('t <= 4'))\n", header=HEADER).obstacles == ["unsupported"] * 2


def test_errors_in_an_array_do_not_follow_rows_that_move():
    program = """
        errors = pd.Series([1, 2, 3]).to_numpy()
        table["u"] = [1.0, 4.3, 7.0]  # uncertlint: sigma=errors
        table.sort_values("group", ascending=False, inplace=True)
        print(table["u"] > 4)
        """
    assert fix(program, header=HEADER).obstacles == ["untraceable"]
