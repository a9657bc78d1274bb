from datetime import datetime

import pytest

import lab
from lab.base.dates import read_date

START = datetime(1905, 2, 20, 6)


@pytest.mark.parametrize(
    "text",
    [
        *("1905-02-23 14:30", "23.02.1905 14:30", "23. 2. 1905 14.30", "23.02.05 14h30", "23/02/1905 14:30"),
        *(
            "2/23/1905 2:30 PM",
            "23-02-1905 14:30",
            "1905/02/23 14:30",
            "23 Feb 1905, 14:30",
            "23-Feb-05 14:30",
        ),
        *("February 23rd, 1905 2.30 pm", "23 February 14:30", "1905.02.23 14:30"),
    ],
)
def test_a_date_may_be_written_in_any_usual_way(text):
    assert read_date(text, START) == datetime(1905, 2, 23, 14, 30)


def test_the_start_supplies_the_day_and_tells_it_from_the_month():
    assert read_date("11:30", START) == datetime(1905, 2, 20, 11, 30)
    assert read_date("01.03.1905") == read_date("01/03/1905", START) == datetime(1905, 3, 1)
    assert read_date("03/01/1905", START) == datetime(1905, 3, 1)
    assert read_date("2 January", datetime(1944, 12, 16)) == datetime(1945, 1, 2)
    with pytest.raises(lab.LabError, match="could be 3 April or 4 March"):
        read_date("03/04/1905", START)


@pytest.mark.parametrize(
    "text", ["", "soon", "2.5", "March", "March 1905", "30.02.1905", "02.23.1905", "9" * 99]
)
def test_what_is_no_date_is_refused(text):
    with pytest.raises(lab.LabError, match="not a date"):
        read_date(text, START)
