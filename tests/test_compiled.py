import os
import subprocess
import sys

PROGRAM = """
import sys
sys.stderr.isatty = lambda: True
import numpy as np
from chaoswf.neighbours.repeats import without_surplus_repeats as thin
print(thin(np.zeros(9), np.arange(1), np.arange(9), 2, np.ones(9, bool)))
"""


def test_only_the_first_use_compiles_and_it_says_so(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    first, second = (
        subprocess.run(
            [sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True
        )
        for _ in range(2)
    )
    assert first.stdout == second.stdout == "[0 1]\n"
    assert first.stderr.count("compiling") == 1
    assert second.stderr == ""
