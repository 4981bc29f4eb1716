"""The kinds of exercise, and the limits on a sheet. The command line imports this at once."""

from svmviz.errors import InputError

KINDS = {
    "hard": "The hard margin",
    "soft": "The soft margin",
    "kernel": "A polynomial kernel",
    "smo": "Two steps of SMO",
}
DEFAULT_COUNT = 3
MOST_PROBLEMS = 20  # on one sheet, which keeps the wait for its key short
LARGEST_SEED = 10**12 - 1  # Twelve digits hold a student's number.
_ABOUT_SEED = f"The seed must be a whole number from 0 to {LARGEST_SEED:,}."


def read_seed(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise InputError(_ABOUT_SEED) from None


def check_request(kind: str, seed: int, count: int) -> None:
    if kind not in KINDS:
        raise InputError(f"There is no exercise {kind}. There are: {', '.join(KINDS)}.")
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(_ABOUT_SEED)
    if not 1 <= count <= MOST_PROBLEMS:
        raise InputError(f"A sheet holds from 1 to {MOST_PROBLEMS} problems, not {count}.")
