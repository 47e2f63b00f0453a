"""Keyword arguments as the words of a command."""

from collections.abc import Mapping
from numbers import Number
from typing import Any


def _values(name: str, value: Any) -> list[str]:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return [f"{key}={each}" for key, inner in value.items() for each in _values(name, inner)]
    if not isinstance(value, list | tuple):
        return [str(value)]
    if value and all(isinstance(each, Number) for each in value):
        return [{"shape": "x", "stream": ":"}.get(name, ",").join(map(str, value))]
    return [str(each) for each in value]


def option_words(**options: Any) -> list[str]:
    """min_sqnr=30 is --min-sqnr=30, dma=True is --dma, and pool={"fast": "64K"} is --pool=fast=64K."""
    words = []
    for name, value in options.items():
        flag = "-O0" if name == "O0" else "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [f"{flag}={each}" for each in _values(name, value)]
    return words
