"""The attributes that describe a variable in a study's files."""


def label(long_name: str, units: str = "1") -> dict[str, str]:
    return {"long_name": long_name, "units": units}
