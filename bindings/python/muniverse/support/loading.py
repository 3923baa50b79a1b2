"""Finding a user's policy by the name that was typed on a command line."""

import importlib
import os
import runpy
import sys
from functools import cache
from typing import Any

from ..errors import InvalidError


@cache
def find_policy(name: str, others: str = "") -> Any:
    """`others` lists the built-in policies, for the error."""
    place, _, attribute = name.rpartition(":")
    if not place:
        raise InvalidError(f"the policy {name!r} is not {others}MODULE:NAME or FILE.py:NAME")
    # As for `python FILE.py` and `python -m MODULE`.
    sys.path.insert(0, os.path.abspath(os.path.dirname(place)))
    names = runpy.run_path(place) if place.endswith(".py") else vars(importlib.import_module(place))
    if attribute not in names:
        raise InvalidError(f"{place} has no policy {attribute!r}")
    return names[attribute]
