"""Intervals, against values from the textbooks' formulas."""

import pytest

from turnwright.simulation import intervals
from turnwright.simulation.results import Length


def ends(estimate):
    return pytest.approx((estimate.low, estimate.high), abs=1e-4)


@pytest.mark.parametrize(
    ("hits", "fights", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
        (20, 20, 0.8389, 1),
    ],
)
def test_wilsons_interval(hits, fights, low, high):
    assert ends(intervals.rate(hits, fights)) == (low, high)


def test_the_mean_of_one_to_a_hundred():
    # Their standard deviation is 29.0115, and Student's t for 99 is 1.9842, so the margin is as many tenths of that.
    assert ends(Length("rounds", dict.fromkeys(range(1, 101), 1)).mean) == (44.7435, 56.2565)


def test_a_paired_change():
    # 30 gains and 10 losses in 198 pairs, and one more of each: 0.1 ± 1.96 * sqrt((0.155 + 0.055 - 0.01) / 200).
    assert ends(intervals.change_of_rate(total=20, squares=40, fights=198, widest=1)) == (0.0380, 0.1620)


def test_pairs_that_all_agree_still_leave_doubt():
    change = intervals.change_of_rate(total=0, squares=0, fights=50, widest=1)
    assert change.low < 0 < change.high


def test_percentiles():
    length = Length("rounds", {2: 1, 5: 8, 9: 1})
    assert [length.percentile(each) for each in (0, 10, 11, 50, 90, 91, 100)] == [2, 2, 5, 5, 5, 9, 9]
