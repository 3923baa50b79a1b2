"""Every Python name and call that a release took is still taken. Additions are fine."""

import pytest
from collect.python_names import describe, gymnasium_ids, parameters_of, stand_ins
from stored import RELEASES, read_table

POSITIONAL = ("positional_only", "positional_or_keyword")
VARIADIC = ("var_positional", "var_keyword")
MODULES = [
    pytest.param(release, module, id=f"{release.name}-{module}")
    for release in RELEASES
    for module in sorted({path.partition(":")[0] for path in read_table(release, "python-names")})
]


def broken_calls(then, now):
    """How calls that suit the parameters `then` could fail, or mean something else, with those of `now`."""
    matched = []
    for position, (name, kind, *default) in enumerate(then):
        if kind in VARIADIC:
            found = [each for each in now if each[1] == kind]
        elif kind == "positional_only":
            found = [each for each in now[position : position + 1] if each[1] in POSITIONAL]
        elif kind == "positional_or_keyword":
            found = [each for each in now[position : position + 1] if each[:2] == [name, kind]]
        else:
            found = [each for each in now if each[0] == name and each[1] in (kind, "positional_or_keyword")]
        matched += found
        if not found:
            yield f"`{name}` is gone, has moved or is of another kind"
        elif default and found[0][2:] != default:
            yield f"`{name}` no longer defaults to {default[0]}"
    for added in now:
        if added not in matched and added[1] not in VARIADIC and len(added) == 2:
            yield f"`{added[0]}` is new, and required"


def breaks(path, then):
    try:
        now = describe(path)
    except AttributeError:
        yield "it is gone"
        return
    for key in ("kind", "value"):
        if key in then and now.get(key) != then[key]:
            yield f"its {key} is {now.get(key)}, not {then[key]}"
    yield from (f"it is no longer a {base}" for base in then.get("bases", []) if base not in now.get("bases", []))
    yield from broken_calls(then.get("parameters", []), now.get("parameters", []))


@pytest.mark.parametrize(("release", "module"), MODULES)
def test_a_module_keeps_its_names_and_their_parameters(release, module):
    names = {path: then for path, then in read_table(release, "python-names").items() if path.startswith(f"{module}:")}
    with stand_ins():
        assert [f"{path}: {problem}" for path, then in names.items() for problem in breaks(path, then)] == []


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
def test_gymnasium_keeps_each_id_and_its_step_limit(release):
    then, now = read_table(release, "gymnasium-ids"), gymnasium_ids()
    assert {name: now.get(name, "gone") for name in then} == then


@pytest.mark.parametrize(
    ("now", "is_broken"),
    [
        (lambda a, b=1, d=3, *, c=2, e=4, **rest: 0, False),
        (lambda a=0, b=1, c=2, **more: 0, False),
        (lambda a, d=3, b=1, *, c=2, **rest: 0, True),
        (lambda a, b=1, /, *, c=2, **rest: 0, True),
        (lambda a, *, b=1, c=2, **rest: 0, True),
        (lambda a, b=9, *, c=2, **rest: 0, True),
        (lambda a, b=1, *, c=2, d, **rest: 0, True),
        (lambda a, b=1, *, c=2: 0, True),
    ],
)
def test_the_comparison_tells_additions_from_breaks(now, is_broken):
    then = parameters_of(lambda a, b=1, *, c=2, **rest: 0)
    assert any(broken_calls(then, parameters_of(now))) == is_broken
