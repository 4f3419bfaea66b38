import pytest

import chaoswf as cw


@pytest.fixture
def read(tmp_path):
    """Read a series from lines, or from one text, written to a file exactly as given."""

    def read(lines, *arguments, **options):
        text = lines if isinstance(lines, str) else "\n".join(lines) + "\n"
        path = tmp_path / "series.csv"
        path.write_bytes(text.encode())
        return cw.read_series(path, *arguments, **options)

    return read
