import pytest

from svmviz.errors import InputError
from svmviz.numerals import parse, percent, show


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,5", 1.5),
        ("−0.25", -0.25),
        (" 1/4 ", 0.25),
        ("1e−3", 0.001),
        ("0,125", 0.125),
        ("1,000,000", 1e6),
    ],
)
def test_numbers_are_read_as_typed(text, value):
    assert parse(text) == value


@pytest.mark.parametrize("text", ["", "abc", "nan", "1/0", "1,000"])
def test_what_is_no_number_or_has_two_readings_is_refused(text):
    with pytest.raises(InputError):
        parse(text)


def test_display():
    assert [show(v) for v in (-0.0, -1.5, 1e-8, 123456.7)] == ["0", "−1.5", "1e−8", "123457"]
    assert [percent(v) for v in (1, 0.99999, 0.975)] == ["100%", "99.999%", "97.5%"]
