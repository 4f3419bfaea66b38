"""What YAML would silently read otherwise than it was meant."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

_AXES = {"m", "window", "tau", "k", "q", "length", "show", "na", "nb", "delay"}
_BASE_60, _BASE_8 = re.compile(r"\d+(:\d+)+"), re.compile(r"0\d+")


def check_yaml(*paths: str | Path) -> None:
    """Refuse bad syntax, a repeated key, or a number in base 8 or 60, naming its line."""
    for path in (Path(path) for path in paths if Path(path).suffix != ".json"):
        try:
            root = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        except yaml.YAMLError as error:
            raise ValueError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
        for node, problem in _misreadings(root, ""):
            raise ValueError(f"{path}, line {node.start_mark.line + 1}: {problem}")


def _misreadings(node: yaml.Node | None, key: str) -> Iterator[tuple[yaml.Node, str]]:
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for name, value in node.value:
            if (text := str(name.value)) in seen:
                yield name, f"the key {text!r} is given twice"
            seen.add(text)
            yield from _misreadings(value, text)
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            yield from _misreadings(item, key)
    elif isinstance(node, yaml.ScalarNode) and key in _AXES and _BASE_8.fullmatch(node.value):
        yield node, f"write {key}: {node.value} without its leading zero"
    elif isinstance(node, yaml.ScalarNode) and key in _AXES and _BASE_60.fullmatch(node.value):
        pairs = zip(("from", "to", "step"), node.value.split(":"), strict=False)
        yield node, f"write {key}: {node.value} as {{{', '.join(map(': '.join, pairs))}}}"
