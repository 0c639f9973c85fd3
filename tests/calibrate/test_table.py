import statistics

import pytest

ROWS = [("21.5", "21.25"), ("-3.125", "-2.5"), ("1234.5", "1230.75"), ("0.5", "0.75"), ("7", "7.5")]
ERRORS = [float(a) - float(b) for a, b in ROWS]


def table(row="{},{}", header="sensor,reference"):
    return header + "\n" + "".join(row.format(*cells) + "\n" for cells in ROWS)


CLEAN = table()
GERMAN = table("{};{}", "sensor;reference").replace(".", ",")

SAVED_AS = {
    "clean": CLEAN,
    "bom": "\ufeff" + CLEAN,
    "utf-16": table("{}\t{}", "sensor\treference").encode("utf-16"),
    "legacy code page": table("Café,{},{}", "site,sensor (°C),reference (°C)").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "aligned with spaces": table("  {:>9} {:>9} ", "     sensor reference"),
    "aligned with tabs": table("{}\t\t{}", "sensor\treference"),
    "markdown": table("| {} | {} |", "| sensor | reference |\n|---|---|"),
    "quoted": table('"a,\nb", "{}", "{}"', '"note", "sensor", "reference"'),
    "decimal commas": GERMAN,
    "quoted decimal commas": table('"{}","{}"').replace(".", ","),
    "thousands points": GERMAN.replace("1234", "1.234").replace("1230", "1.230"),
    "thousands spaces": GERMAN.replace("1234", "1\xa0234"),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.5"'),
    "typographic minus": CLEAN.replace("-", "−"),
    "letter case": table(header=" Sensor ,REFERENCE"),
    "title that names the columns": "sensor against reference\n\n" + table("1 {} {}", "run sensor reference"),
    "comments": "# reference, sensor\n" + CLEAN + "# the end\n",
    "header in a comment": table("{} {}", "# sensor reference"),
    "header after a label": "Prose about the sensor.\n" + table("{} {}", "Data:  sensor  reference"),
    "column of row numbers": table("1,{},{}", "#,sensor,reference"),
    "column of row numbers between tabs": table("1\t{}\t{}", "#\tsensor\treference"),
    "separator hint": "sep=;\n" + GERMAN,
    "row of units": table(header="sensor,reference\nm/s2,m/s2"),
    "separator ends each row": table("{},{},"),
    "empty rows": CLEAN + "\n,\n  \n",
    "repeated header": CLEAN + "sensor,reference\n",
    "repeated header in a comment": table("{} {}", "# sensor reference")
    + "# sensor reference\n# sensor hot, no reference\n",
    "labelled summary": table("x,{},{}", "site,sensor,reference") + "Average,252.1,251.6\nMax,1234.5,1230.75\n",
    "bare total": CLEAN + "1260.375,1257.75\n",
    "summary on top": table("x,{},{}", "site,sensor,reference\nMean,252.1,251.6"),
    "block of statistics": table("x,{},{}", "site,sensor,reference") + "\nMean,252,251\nStd Dev,549,547\nN,5,5\n",
    "a label on every row": table("max,{},{}", "kind,sensor,reference"),
    "R's row names": '"sensor" "reference"\n' + "".join(f'"{n}" {a} {b}\n' for n, (a, b) in enumerate(ROWS, 1)),
    "printed by pandas": "  sensor  reference\n" + "".join(f"{n}  {a}  {b}\n" for n, (a, b) in enumerate(ROWS)),
    "date and time under one name": table("2024-01-31 10:00:05 {} {}", "time sensor reference"),
    "date and time under two": table("2024-01-31 10:00:05 {} {}", "date time sensor reference"),
    "units in the cells": table("{} °C,{}°C"),
    "per cent with decimal commas": table("{} %;{} %", "sensor;reference").replace(".", ","),
    "currency": table("${},${}").replace("$-", "-$"),
    "cut off in its last number": table("{},{},ok", "sensor,reference,state") + "25.5,2",
    "loggers' codes": CLEAN + "7999,4\n65535,3\n",
    "missing-value code": CLEAN + "-9999,4\n-9999,-9999\n",
}


@pytest.mark.parametrize("saved", SAVED_AS.values(), ids=SAVED_AS)
def test_a_table_reads_the_same_however_it_was_saved(calibrate, saved):
    result = calibrate(saved).json
    assert result["rows"] == len(ROWS)
    assert result["bias"] == pytest.approx(statistics.mean(ERRORS))
    assert result["sigma"] == pytest.approx(statistics.stdev(ERRORS))


def test_an_accented_name_needs_unicode(calibrate):
    saved, names = table(header="Meßwert °C,Référence"), {"reading": "meßwert °C", "truth": "référence"}
    assert calibrate(saved, **names).json["rows"] == len(ROWS)
    assert "save the table as UTF-8" in calibrate(saved.encode("cp1252"), **names).error


def test_the_exact_name_wins_over_another_letter_case(calibrate):
    assert calibrate(table("9,{},{}", "t,T,reference"), reading="T").json["bias"] == statistics.mean(ERRORS)


def test_dropped_rows_are_counted_aloud(calibrate):
    run = calibrate(CLEAN + ",3\n\n4,n/a\nNaN,1\ninf,inf\n2,#DIV/0!\n5\n")
    assert (run.json["rows"], run.json["dropped_rows"]) == (5, 6)
    assert run.err.splitlines() == [
        "dropped 1 row with too few cells (line 13)",
        "dropped 5 rows with a blank cell or no number (lines 7, 9, 10, 11, 12)",
    ]


def test_a_gap_between_spaces_never_shifts_the_columns(calibrate):
    run = calibrate(table("{} {} 50", "sensor reference humidity") + "     3 50\n")
    assert (run.json["rows"], run.json["dropped_rows"]) == (5, 1)


def test_nines_that_are_a_measurement_are_kept(calibrate):
    assert calibrate("sensor,reference\n1,1.5\n10,11\n100,101\n999.9,1000.2\n").json["rows"] == 4


REFUSED = {
    "": "the file is empty",
    "PK\x03\x04\x14\x00": "save the sheet as CSV",
    "sensor,reference\n": "no rows of numbers below the header on line 1",
    "sensor,reference\n1,2\n3,\n": "only 1 of the 2 rows",
    "1,2\n3,4\n5,6\n": "no header row names both 'sensor' and 'reference'",
    "Title\n" + table(header="probe,reference"): "no column named 'sensor'; line 2 has 'probe', 'reference'",
    table("{0},{0},{1}", "sensor,sensor,reference"): "could be column 1 ('sensor') and 2 ('sensor')",
    CLEAN.replace(".", ","): "line 2 has 4 cells, but the header on line 1 has 2; if the numbers have decimal commas",
    table("North gate {} {}", "site sensor reference"): "line 2 has 4 cells",
    GERMAN + "2.5;3\n": "line 2: '21,5' in column 'sensor' has a decimal comma, but line 7 has a decimal point",
    "sensor;reference\n987;990\n1.012;1.010\n995;993\n": "line 3: '1.012' in column 'sensor' could have a decimal",
    CLEAN + "<0.5,0.4\n": "line 7: '<0.5' in column 'sensor' isn't a plain number",
    table("{} F,{} C"): "line 2: '21.5 F' in column 'sensor' isn't a plain number",
    table("{} m,{} m") + "3 km,3 km\n": "line 7: '3 km' in column 'sensor' isn't a plain number",
    table("{}%,{}%") + "0.5,50%\n": "line 7: '0.5' in column 'sensor' lacks the '%' that other cells have",
    CLEAN + '"1,2\n3,4\n': "line 7: can't split the row",
    CLEAN + "reference,sensor\n1,2\n": "line 7 starts a second table",
    CLEAN + "Reference,Sensor\n1,2\n": "line 7 starts a second table",
    table("{} {}", "# sensor reference") + "# reference sensor\n1 2\n": "line 7 starts a second table",
    table("{} {}", "sensor reference") + "reference\tsensor\n1 2\n": "line 7 starts a second table",
    table("1 {} {}", "run sensor reference\n# reference then sensor"): "line 1 or line 2 could be the header",
}


@pytest.mark.parametrize(("saved", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_a_table_in_doubt_is_refused_with_the_cause(calibrate, saved, cause):
    assert cause in calibrate(saved).error


def test_the_decimal_option_settles_a_doubt(calibrate):
    saved = "sensor\treference\n1,500\t1,000\n2,500\t2,000\n7,500\t7,000\n"
    assert "--decimal" in calibrate(saved).error
    assert calibrate(saved, "--decimal", "comma").json["bias"] == 0.5
    assert calibrate(saved, "--decimal", "point").json["bias"] == 500


def test_lines_are_counted_right_through_a_long_table(calibrate):
    rows = [f"{n}.5,{n}," for n in range(3000)]
    rows[100], rows[700], rows[2900] = '100.5,100,"two\nlines"', ",700,", "# a remark"
    run = calibrate("sensor,reference,note\n" + "\n".join(rows))
    assert (run.json["rows"], run.json["bias"], run.json["sigma"]) == (2998, 0.5, 0)
    assert "(line 703)" in run.err and "(line 2903)" in run.err
