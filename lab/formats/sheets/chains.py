"""Putting the chains of command that were read into a scenario."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

from lab.formats.sheets.columns import some
from lab.formats.sheets.encodings import Report
from lab.scenario.scenario import Scenario

# A side, and then formations from the top down.
Chain: TypeAlias = tuple[str, ...]


def named_apart(chains: Iterable[Chain], report: Report) -> dict[Chain, str]:
    """A name for each formation, after its parent's. A side tells its formations apart by name alone."""
    paths = dict.fromkeys(chain[:end] for chain in chains for end in range(2, len(chain) + 1))
    uses = Counter((path[0], path[-1]) for path in paths)
    names: dict[Chain, str] = {}
    for path in paths:
        is_shared = uses[path[0], path[-1]] > 1 and len(path) > 2
        names[path] = f"{path[-1]}, {names[path[:-1]]}"[:200] if is_shared else path[-1]
    if longer := [repr(name) for path, name in names.items() if name != path[-1]]:
        report(f"Formations of one name were told apart by their parents: {some(longer)}.")
    return names


def add_formations(
    scenario: Scenario, names: Mapping[Chain, str], members: Mapping[Chain, list[str]]
) -> None:
    """One at the top needs no entry, and keeps the parent that it may have in the scenario."""
    for path, name in names.items():
        if len(path) > 2:
            units = members.get(path, ())
            scenario.add_formation(name, side=path[0], parent=names[path[:-1]], units=units)
