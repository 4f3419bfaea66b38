"""The longest series. It stands alone, so that a dry run can check it without loading NumPy."""

MAX_POINTS = 50_000_000
