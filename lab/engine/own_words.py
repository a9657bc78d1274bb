"""A scenario's own unit types, contingents and terms of objectives in words, under any rules."""

from collections.abc import Callable
from typing import Any

from lab.base.words import counted
from lab.engine.display import Facts, Table
from lab.engine.objectives import Deadlines, ObjectiveTerms
from lab.scenario.armies import Contingent, TerrainEffect, UnitType
from lab.scenario.setting import Setting, Site

Clock = Callable[[int], str]


def unit_facts(setting: Setting, unit: Any) -> Facts:
    """Types and contingents are printed rules, so these hold for an enemy in sight too."""
    facts = []
    if own := setting.unit_types.get(unit.unit_type):
        facts.append(("Type", f"{own.name}: {type_words(own)} (ours)"))
    if ally := setting.contingents.get(unit.contingent):
        facts.append(("Contingent", f"{ally.name}: {contingent_words(setting, ally)} (ours)"))
    return facts


def type_words(own: UnitType) -> str:
    figures = {
        f"quality ×{own.quality:g}": own.quality != 1,
        f"speed ×{own.speed:g}": own.speed != 1,
        f"range {own.range}": own.range is not None,
        f"sight {own.sight}": own.sight is not None,
        "a ZOC" if own.zoc else "no ZOC": own.zoc is not None,
    }
    base = "a leader" if own.base == "hq" else own.base.replace("_", " ")
    usual = ", ".join([base, *(words for words, is_set in figures.items() if is_set)])
    grounds = ((name, _effect_words(effect)) for name, effect in own.terrain.items())
    return "; ".join([usual, *(f"in {name}, {words}" for name, words in grounds if words)])


def _effect_words(effect: TerrainEffect) -> str:
    parts = {
        "only by a road": effect.movement == 0,
        f"speed ×{effect.movement or 0:g}": effect.movement,
        f"attack ×{effect.attack:g}": effect.attack != 1,
        f"defence ×{effect.defence:g}": effect.defence != 1,
    }
    return " and ".join(words for words, holds in parts.items() if holds)


def contingent_words(setting: Setting, ally: Contingent) -> str:
    sources = [_place(setting, site) for site in setting.sites if site.contingent == ally.name]
    parts = {
        "obeys only its own leaders" if ally.own_leaders else "obeys any leader of its side": True,
        f"its leaders cover {counted(ally.command_radius or 0, 'hex')}": ally.command_radius is not None,
        f"supplied from {' and '.join(sources)}": sources,
        f"its supply reaches {counted(ally.supply_range or 0, 'hex')}": ally.supply_range is not None,
        f"stops attacking at {ally.shaken_at or 0:.0%} lost": ally.shaken_at,
        f"gives way at {ally.broken_at or 0:.0%} lost": ally.broken_at,
    }
    return "; ".join(words for words, holds in parts.items() if holds)


def _place(setting: Setting, site: Site) -> str:
    return site.name or setting.board.describe(setting.board.grid.cell(site.at))


def objective_facts(
    setting: Setting, terms: ObjectiveTerms, deadlines: Deadlines, cell: int, clock: Clock
) -> Facts:
    facts = []
    for side, sites in terms.sites.items():
        if (site := sites.get(cell)) is None:
            continue
        status, by = terms.status(deadlines, side, cell), clock(site.deadline or 0)
        parts = {
            f"counts as {site.value} objectives": site.value != 1,
            f"only {site.formation} can take it": site.formation,
            f"lapses unless taken by {by}": site.deadline and not status,
            "was taken in time" if status and status.met else f"lapsed at {by}, and counts no more": status,
        }
        if words := "; ".join(words for words, holds in parts.items() if holds):
            facts.append((f"Terms for {setting.sides[side].name}", f"{words[0].upper()}{words[1:]} (ours)"))
    return facts


def tables(setting: Setting, clock: Clock) -> list[tuple[str, Table]]:
    """For paper. Both sides read these, so they do not name the troops that must take an objective."""
    objectives = [site for site in setting.sites if site.kind == "objective"]
    has_terms = any(site.value != 1 or site.deadline or site.formation for site in objectives)
    found = {
        "Unit types (ours)": (
            ["Type", "Plays as"],
            [[own.name, type_words(own)] for own in setting.unit_types.values()],
        ),
        "Contingents (ours)": (
            ["Contingent", "Side", "Rules"],
            [
                [ally.name, setting.sides[ally.side].name, contingent_words(setting, ally)]
                for ally in setting.contingents.values()
            ],
        ),
        "Objectives (ours)": (
            ["Objective", "For", "Counts as", "Take by", "With"],
            [
                [
                    _place(setting, site),
                    setting.sides[str(site.side)].name,
                    str(site.value),
                    clock(site.deadline) if site.deadline else "The end",
                    "Certain troops" if site.formation else "Any troops",
                ]
                for site in objectives * has_terms
            ],
        ),
    }
    return [(title, Table(header, rows, None, "")) for title, (header, rows) in found.items() if rows]
