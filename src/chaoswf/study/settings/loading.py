"""From a configuration to checked settings, or to one line that says what is wrong."""

import json
from collections.abc import Mapping
from contextlib import chdir
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from chaoswf.study.locations import CONFIG
from chaoswf.study.settings.misreadings import check_yaml
from chaoswf.study.settings.study import NETWORK_STUDIES, Study
from chaoswf.study.settings.values import NAME_PATTERN


def parse_study(config: Mapping[str, Any]) -> Study:
    try:
        return Study.model_validate(config)
    except ValidationError as errors:
        raise ValueError(f"config: {_describe(errors.errors()[0], config)}") from None


def is_whole_study(config: Mapping[str, Any], overrides: Mapping[str, Any]) -> bool:
    """Whether it inherits nothing. `overrides`, from --config, may just adjust the networks."""
    if "series" in config or "transfer" in config:
        return True
    return config != dict(overrides) and any(key in config for key in NETWORK_STUDIES)


def load_study(directory: str | Path = ".", configfile: str | Path | None = None) -> Study:
    """The study in `configfile`, or by default in the folder's config/config.yaml."""
    path = Path(configfile or Path(directory, CONFIG))
    try:
        check_yaml(path)
        config = yaml.safe_load(path.read_bytes())
        with chdir(directory):  # Where the files of users' systems are looked for.
            return parse_study(config)
    except OSError as error:
        raise ValueError(f"cannot read {error.filename}: {error.strerror}") from None
    except yaml.constructor.ConstructorError as error:
        raise ValueError(f"{path}: {error.problem}") from None


def as_yaml(study: Study, only: set[str] | None = None) -> str:
    """The study with its defaults filled in, as a configuration that gives the same study."""
    resolved = study.model_dump(mode="json", include=only, exclude_none=True)
    return yaml.safe_dump(resolved, sort_keys=False, default_flow_style=None, allow_unicode=True)


def schema() -> str:
    """The JSON schema of a configuration, for editors."""
    return json.dumps(Study.model_json_schema(), indent=2) + "\n"


def _describe(error: Mapping[str, Any], config: Any) -> str:
    if error["type"] == "value_error":
        problem = str(error["ctx"]["error"])
    elif error["type"] == "missing":
        return f"{_location(error['loc'][:-1], config)}expected the key {error['loc'][-1]!r}"
    elif error["type"] == "string_pattern_mismatch":
        problem = f"expected a name of the form {NAME_PATTERN}, not {error['input']!r}"
    elif error["type"] == "model_type":
        problem = f"expected keys with values, not {error['input']!r:.60}"
    else:
        expected = error["msg"].replace("Input should be", "expected")
        problem = f"{expected}, not {error['input']!r:.60}"
    return f"{_location(error['loc'], config)}{problem}"


def _location(steps: tuple[Any, ...], given: Any) -> str:
    """Such as "sweeps[lorenz_map].tau: ". Steps that are not in the user's text are left out."""
    text = ""
    for step in steps:
        if isinstance(given, Mapping) and step in given:
            given, text = given[step], f"{text}.{step}"
        elif (
            isinstance(given, list)
            and isinstance(step, int)
            and text in (".series", ".sweeps", ".transfer")
        ):
            given = given[step]
            name = given.get("name", step) if isinstance(given, Mapping) else step
            text += f"[{name}]"
    return f"{text[1:]}: " if text else ""


if __name__ == "__main__":
    print(schema(), end="")
