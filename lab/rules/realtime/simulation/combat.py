"""M10 to M12: the strength of each side in a melee, in exact arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from lab.board.hexes import link
from lab.rules.realtime.simulation.artillery import shelling
from lab.rules.realtime.simulation.positions import Positions, fits
from lab.rules.realtime.simulation.state import Unit


@lru_cache(maxsize=4096)
def exact(number: float) -> Fraction:
    """The fraction that a parameter stands for: 0.7 is 7/10, and 0.666… is 2/3."""
    return Fraction(number).limit_denominator(100_000)


@lru_cache(maxsize=4096)
def _plus(share: float) -> Fraction:
    return 1 + exact(share)


@lru_cache(maxsize=256)
def _support(friends: int, each: float, most: float) -> Fraction:
    return 1 + min(friends * exact(each), exact(most))


class Modifier(NamedTuple):
    rule: str
    name: str
    factor: Fraction


class Contribution(NamedTuple):
    """One unit's part in a melee."""

    unit: Unit
    modifiers: list[Modifier]

    @property
    def factor(self) -> Fraction:
        # Whole numbers first, since a Fraction is reduced at every step.
        above, below = self.unit.strength, 1
        for modifier in self.modifiers:
            above, below = above * modifier.factor.numerator, below * modifier.factor.denominator
        return Fraction(above, below)

    def to_data(self) -> dict[str, Any]:
        return {
            "unit": self.unit.id,
            "name": self.unit.name,
            "strength": self.unit.strength,
            "modifiers": [
                {"rule": rule, "name": name, "factor": float(factor)} for rule, name, factor in self.modifiers
            ],
            "factor": float(self.factor),
        }


class MeleeOdds(NamedTuple):
    attackers: list[Contribution]
    defenders: list[Contribution]
    attack: Fraction
    defence: Fraction
    column: str


def assess(positions: Positions, attackers: Sequence[Unit], cell: int) -> MeleeOdds:
    """The odds of an attack on a hex. Previews and the bot call this on what they know."""
    defenders = _counted(positions, positions.units(positions.ground.enemy[attackers[0].side], cell))
    engaged = {unit.id for unit in (*attackers, *defenders)}
    attacking = [
        Contribution(unit, _condition(positions, unit, engaged) + _assault(positions, unit, cell))
        for unit in attackers
    ]
    defending = [
        Contribution(unit, _condition(positions, unit, engaged) + _position(positions, unit))
        for unit in defenders
    ]
    attack, defence = (
        sum((share.factor for share in shares), Fraction()) for shares in (attacking, defending)
    )
    return MeleeOdds(
        attacking, defending, attack, defence, positions.ground.table.column_for(attack, defence)
    )


def _counted(positions: Positions, stack: list[Unit]) -> list[Unit]:
    """One leader defends, and no more units than the hex holds: others are only passing through."""
    counted: list[Unit] = []
    for unit in sorted(stack, key=lambda unit: -unit.strength):
        second_leader = unit.kind == "hq" and any(other.kind == "hq" for other in counted)
        if fits(positions.ground, unit, counted) and not second_leader:
            counted.append(unit)
    return counted


def _condition(positions: Positions, unit: Unit, engaged: set[str]) -> list[Modifier]:
    ground, params = positions.ground, positions.ground.params
    modifiers = []
    if unit.fights and (quality := ground.side_params[unit.side].quality) != 1:
        modifiers.append(Modifier("M10", "quality", exact(quality)))
    if (quality := ground.own.quality(unit)) != 1:
        modifiers.append(Modifier("M25", "quality of its type", exact(quality)))
    if ground.is_tired(unit):
        modifiers.append(Modifier("M23", "tired", exact(params.tired_combat)))
    if unit.supplied is False:
        modifiers.append(Modifier("M15", "out of supply", exact(params.out_of_supply)))
    if unit.in_command is False:
        modifiers.append(Modifier("M8", "no leader", exact(params.uncovered_combat)))
    if shelled := shelling(ground, positions.state, unit.side, unit.at):
        modifiers.append(Modifier("M10", "bombarded", _plus(-shelled)))
    stacks = positions.stacks[unit.side]
    nearby = stacks.keys() & ground.grid.disc(unit.at, params.support_radius).tolist()
    friends = sum(
        other not in engaged and positions.state.units[other].fights for n in nearby for other in stacks[n]
    )
    if friends:
        support = _support(friends, params.support_per_unit, params.support_most)
        modifiers.append(Modifier("M10", "friends nearby", support))
    return modifiers


def _assault(positions: Positions, unit: Unit, cell: int) -> list[Modifier]:
    ground, params = positions.ground, positions.ground.params
    modifiers = [Modifier("M10", "offensive posture", _plus(params.offensive_bonus))]
    if link(unit.at, cell) in ground.rivers:
        modifiers.append(Modifier("M11", "across a river", exact(params.river_attack)))
    if (terrain := ground.terrain[cell]) in ground.cover:
        rule, name = ("M25", terrain) if terrain in ground.own.terrains else ("M11", f"a {terrain}")
        modifiers.append(Modifier(rule, f"into {name}", exact(ground.cover[terrain])))
    return modifiers + _on_ground(ground.own.effect(unit, terrain).attack)


def _position(positions: Positions, unit: Unit) -> list[Modifier]:
    ground = positions.ground
    modifiers = _on_ground(ground.own.effect(unit, ground.terrain[unit.at]).defence)
    if ground.fort_cover[unit.side][unit.at]:
        modifiers.append(Modifier("M11", "own fort", exact(ground.params.fort_defence)))
    return modifiers


def _on_ground(factor: float) -> list[Modifier]:
    return [] if factor == 1 else [Modifier("M25", "its type on this ground", exact(factor))]
