"""Where the workflow's files are, and where a study keeps its own."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at its top.
WORKFLOW = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
SNAKEFILE = str(WORKFLOW / "Snakefile")
SOURCE = _PACKAGE.parent

CONFIG = Path("config", "config.yaml")
STORE = Path("results", "store")
