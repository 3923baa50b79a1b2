"""Keeps modules importable under the names that earlier releases gave them, for programs and for pickles."""

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "muniverse.checks": "muniverse.support.checks",
    "muniverse.gym_spaces": "muniverse.gym.spaces",
    "muniverse.gym_vector": "muniverse.gym.vector",
    "muniverse.hand": "muniverse.task.intent",
    "muniverse.handle": "muniverse.support.handle",
    "muniverse.recorded_actions": "muniverse.task.recorded_actions",
    "muniverse.schemes": "muniverse.task.schemes",
    "muniverse.settings": "muniverse.support.settings",
    "muniverse.tic_tac_toe": "muniverse.task.tic_tac_toe",
    "muniverse.vector": "muniverse.task.vector",
}


class MovedModules(MetaPathFinder, Loader):
    """Imports a module only when it is asked for, since some need libraries that may not be installed."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])


def moved_module(attribute: str) -> ModuleType:
    if f"muniverse.{attribute}" not in MOVED:
        raise AttributeError(f"module 'muniverse' has no attribute {attribute!r}")
    return importlib.import_module(f"muniverse.{attribute}")
