"""The kinds of value that a configuration holds."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from chaoswf.sweeps.grid import MAX_CELLS

NAME_PATTERN = r"\w[\w.-]{0,63}"

Value = TypeVar("Value")


class Settings(BaseModel):
    """A record that cannot change, and that refuses keys it does not know."""

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,
    )

    @model_validator(mode="before")
    @classmethod
    def _check_keys(cls, given: Any) -> Any:
        """Runs first, so that a typo is named, and not the key that it left missing."""
        if isinstance(given, Mapping):
            known = cls.known_keys(given)
            for key in given:
                require_one_of(key, known, "key")
        return given

    @classmethod
    def known_keys(cls, given: Mapping[str, Any]) -> list[str]:
        return [field.alias or name for name, field in cls.model_fields.items()]


def require_one_of(value: Any, known: Collection[str], kind: str) -> None:
    """Refuse a name that is not known, and point to the likeliest one."""
    if value not in known:
        close = get_close_matches(str(value), known, n=1)
        hint = f" (did you mean {close[0]!r}?)" if close else ""
        raise ValueError(f"unknown {kind} {value!r}{hint}; expected one of {', '.join(known)}")


def read_number(value: Any) -> Any:
    """Turn text that spells a number into that number: YAML reads 1e-3 and 2e4 as text."""
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value


def _number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {value}")
    return read_number(value)


Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$", coerce_numbers_to_str=True)]
Natural = Annotated[int, Field(ge=0), BeforeValidator(_number)]
Count = Annotated[int, Field(ge=1), BeforeValidator(_number)]
Level = Annotated[float, Field(ge=0), BeforeValidator(_number)]
Positive = Annotated[float, Field(gt=0), BeforeValidator(_number)]


class Range(Settings):
    """Whole numbers from one to another, both included."""

    start: Natural = Field(alias="from")
    to: Natural
    step: Count = 1

    @model_validator(mode="after")
    def _check_size(self) -> "Range":
        if self.to < self.start:
            raise ValueError(f"the range from {self.start} to {self.to} is empty")
        if (size := (self.to - self.start) // self.step + 1) > MAX_CELLS:
            raise ValueError(f"the range holds {size:,} values; the limit is {MAX_CELLS:,}")
        return self


def _listed(given: Any) -> list[Any]:
    values: list[Any] = []
    for item in given if isinstance(given, list | tuple) else [given]:
        if isinstance(item, Mapping):
            span = Range.model_validate(item)
            values += range(span.start, span.to + 1, span.step)
        else:
            values.append(item)
        if len(values) > MAX_CELLS:
            raise ValueError(f"there are over {MAX_CELLS:,} values, which is the limit")
    return values


def _in_order(values: tuple[Any, ...]) -> tuple[Any, ...]:
    if not values:
        raise ValueError("expected at least one value")
    return tuple(sorted(set(values)))


def _several(written_as: Any) -> BeforeValidator:
    return BeforeValidator(_listed, json_schema_input_type=written_as | list[written_as])


# One value or a list of them, kept sorted and without repeats. Whole numbers may also be ranges.
Several = Annotated[tuple[Value, ...], AfterValidator(_in_order)]
Counts = Annotated[Several[Count], _several(Count | Range)]
Naturals = Annotated[Several[Natural], _several(Natural | Range)]
Levels = Annotated[Several[Level], _several(Level)]
Words = Annotated[Several[str], _several(str)]
