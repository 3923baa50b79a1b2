"""The package's public names, by import, so that a name may be re-exported from anywhere."""

import ast
import contextlib
import importlib
import importlib.util
import inspect
import pkgutil
import sys
import textwrap
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import gymnasium
import muniverse

# The modules that our adapters import from libraries that may not be installed.
LARGE_LIBRARIES = [
    "stable_baselines3.common.vec_env.base_vec_env",
    "tf_agents.environments.py_environment",
    "tf_agents.specs",
    "tf_agents.trajectories.time_step",
]
SPECIAL_METHODS = {"__enter__", "__exit__", "__call__", "__iter__", "__len__", "__getitem__"}


class _StandIn(ModuleType):
    """A module in which every name is a module below it, or else an empty class."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return sys.modules.get(f"{self.__name__}.{name}") or type(name, (), {"__module__": self.__name__})


@contextlib.contextmanager
def stand_ins() -> Iterator[None]:
    """Lets every module of ours be imported."""
    missing = [name for name in LARGE_LIBRARIES if not importlib.util.find_spec(name.partition(".")[0])]
    names = {name.rsplit(".", up)[0] for name in missing for up in range(name.count(".") + 1)}
    before = set(sys.modules)
    sys.modules.update({name: _StandIn(name) for name in names})
    try:
        yield
    finally:
        # Nor may the adapters that were built on them stay.
        adapters = {name for name in sys.modules.keys() - before if name.startswith("muniverse.")}
        for name in names | adapters:
            del sys.modules[name]


def public_names() -> Iterator[str]:
    """As `module:name` and `module:Class.member`."""
    found = [each.name for each in pkgutil.walk_packages(muniverse.__path__, "muniverse.")]
    for module in map(importlib.import_module, ["muniverse", *(name for name in found if "._" not in name)]):
        defined = set(filter(_is_public, _defined(ast.parse(inspect.getsource(module)).body)))
        for name in sorted(defined | set(getattr(module, "__all__", []))):
            yield f"{module.__name__}:{name}"
            if name in defined and _is_our_class(value := getattr(module, name)):
                members = {member for each in filter(_is_our_class, value.__mro__) for member in _members(each)}
                yield from (f"{module.__name__}:{name}.{member}" for member in sorted(filter(_is_public, members)))


def describe(path: str) -> dict[str, Any]:
    """Raises ImportError or AttributeError if the name is gone."""
    module, _, name = path.partition(":")
    name, _, member = name.partition(".")
    owner = importlib.import_module(module)
    value = getattr(owner, name)
    if member:
        if not hasattr(value, member) and any(member in _members(each) for each in value.__mro__):
            return {"kind": "attribute"}
        return _describe_member(value, member)
    if _is_our_class(value):
        bases = {base.__name__ for each in filter(_is_our_class, value.__mro__) for base in each.__bases__}
        made = {} if issubclass(value, BaseException) else {"parameters": parameters_of(value)}
        return {"kind": "class", "bases": sorted(filter(_is_public, bases - {"ABC", "Generic", "object"})), **made}
    if inspect.isroutine(value):
        return {"kind": "function", "parameters": parameters_of(value)}
    is_constant = name.isupper() and isinstance(value, int | float | str | tuple)
    return {"kind": "attribute", **({"value": repr(value)} if is_constant else {})}


def gymnasium_ids() -> dict[str, Any]:
    ours = {name: spec for name, spec in sorted(gymnasium.registry.items()) if spec.namespace == "muniverse"}
    return {name: spec.max_episode_steps for name, spec in ours.items()}


def _describe_member(owner: type, name: str) -> dict[str, Any]:
    value, stored = getattr(owner, name), inspect.getattr_static(owner, name)
    if not callable(value) or inspect.isclass(value):
        return {"kind": "attribute"}
    if isinstance(stored, staticmethod) or getattr(value, "__self__", None) is owner:
        return {"kind": "function", "parameters": parameters_of(value)}
    return {"kind": "method", "parameters": parameters_of(value)[1:]}


def parameters_of(function: Any) -> list[list[str]]:
    """Each one's name and kind, then its default if it has one."""
    return [
        [each.name, each.kind.name.lower(), *([] if each.default is each.empty else [repr(each.default)])]
        for each in inspect.signature(function).parameters.values()
    ]


def _is_public(name: str) -> bool:
    return not name.startswith("_") or name in SPECIAL_METHODS


def _is_our_class(value: Any) -> bool:
    """A native class may say that it is built in."""
    native = vars(importlib.import_module("muniverse._native")).values()
    return inspect.isclass(value) and (
        value.__module__.startswith("muniverse") or any(value is each for each in native)
    )


def _defined(body: list[ast.stmt]) -> Iterator[str]:
    for statement in body:
        if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            yield from (name.id for name in names if isinstance(name.ctx, ast.Store))


def _members(owner: type) -> set[str]:
    """What a class itself defines, and what its methods set on `self`."""
    try:
        (tree,) = ast.parse(textwrap.dedent(inspect.getsource(owner))).body
    except (OSError, TypeError):
        return set(vars(owner))
    assert isinstance(tree, ast.ClassDef)
    stores = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    return {*_defined(tree.body), *(node.attr for node in stores if ast.unparse(node.value) == "self")}
