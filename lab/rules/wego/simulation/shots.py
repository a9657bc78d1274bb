"""One unit's throw at another: the dice, the number to hit, and the defence. Previews use it too."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from lab.board.hexes import Mask
from lab.engine.weather import scaled
from lab.rules.wego.simulation.cards import ARMOURED, Card
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.shells import FREE_MODES, shells_left
from lab.rules.wego.simulation.state import TurnState, Unit

FireMode: TypeAlias = Literal[
    "fire", "sector", "suppress", "assault", "indirect", "strike_low", "strike_high", "dogfight", "flak"
]
# Fire from these gives the firer's place away.
DIRECT = ("fire", "sector", "suppress", "assault")
# Past this, the chances of a throw overflow.
_MOST_DICE = 1000
_ACCURACIES = {
    "assault": ("assault_accuracy", "close quarters"),
    "indirect": ("observed_accuracy", "a friend sees the target"),
    "strike_low": ("low_accuracy", "low flight"),
    "strike_high": ("high_accuracy", "high flight"),
    "dogfight": ("dogfight_accuracy", "air combat"),
    "flak": ("flak_accuracy", "ground fire"),
}


class Shot(NamedTuple):
    """`target` is None for fire on a hex in which no enemy is in sight."""

    mode: FireMode
    firer: Unit
    target: Unit | None
    at: int | None
    dice: int
    accuracy: int
    defence: int

    @property
    def chance(self) -> float:
        """That at least one hit gets past the defence."""
        return expected_loss(self.dice, self.accuracy, self.defence, 1)

    @property
    def expected(self) -> float:
        return expected_loss(
            self.dice, self.accuracy, self.defence, self.target.strength if self.target else self.dice
        )


@lru_cache(maxsize=10_000)
def expected_loss(dice: int, accuracy: int, defence: int, most: int) -> float:
    p = min(accuracy, 6) / 6
    return float(
        sum(
            math.comb(dice, n) * p**n * (1 - p) ** (dice - n) * min(n - defence, most)
            for n in range(defence + 1, dice + 1)
        )
    )


def defence_of(ground: Ground, unit: Unit) -> list[tuple[str, int]]:
    params, parts = ground.params, [("card", ground.cards[unit.card].defence)]
    if unit.at is not None and (unit.hidden or unit.defending):
        parts.append(("hidden (K9)" if unit.hidden else "defending", params.defend_bonus))
    if unit.breaking_off:
        parts.append(("breaking off (ours)", params.break_off_defence))
    if unit.entrenched:
        parts.append(("trench (K10)", params.trench_bonus))
    if unit.at in ground.forts[unit.side]:
        parts.append(("own fort (ours)", params.fort_defence))
    if (unit.unit_type or ground.own.terrains) and unit.at is not None:
        terrain = ground.terrain[unit.at]
        own = ground.own.terrains.get(terrain)
        factor = (own.defence if own else 1) * ground.own.effect(unit, terrain).defence
        # Bad ground takes away no more defence than there is.
        parts.append((f"{terrain} (ours)", max(defence_points(factor), -sum(value for _, value in parts))))
    return parts


def defence_points(factor: float) -> int:
    """A factor as hits cancelled, to the nearest: ×2 is +1, ×3 is +2, and ×1/2 is −1."""
    return math.floor(factor - 0.5) if factor >= 1 else -math.floor(1 / factor - 0.5)


def defence_total(ground: Ground, unit: Unit) -> int:
    total = 0
    for _, value in defence_of(ground, unit):
        total += value
    return total


def summed(parts: Iterable[tuple[str, int]]) -> tuple[int, str]:
    return _summed(tuple(parts))


@lru_cache(maxsize=1000)
def _summed(parts: tuple[tuple[str, int], ...]) -> tuple[int, str]:
    shown = [(name, value) for name, value in parts if value]
    total = sum(value for _, value in shown)
    if [name for name, _ in shown] == ["card"]:
        return total, f"{total}, from its card"
    return total, f"{total}" + (
        f" = {', '.join(f'{v:+} {name}' for name, v in shown).lstrip('+')}" if shown else ""
    )


def _type_factors(ground: Ground, firer: Unit, at: int | None) -> dict[str, float]:
    factors = {"the quality of its type": ground.own.quality(firer)}
    if at is not None:
        factors[f"its type against {ground.terrain[at]}"] = ground.own.effect(
            firer, ground.terrain[at]
        ).attack
    return factors


def dice_of(ground: Ground, firer: Unit, full: int, at: int | None = None) -> int:
    """Dice in proportion to remaining strength, halved outside all supply zones; both round up."""
    factor = ground.weather.fire
    if firer.unit_type:
        factor = round(factor * math.prod(_type_factors(ground, firer, at).values()), 9)
    dice = min(scaled(-(-full * firer.strength // ground.card(firer).strength), factor), _MOST_DICE)
    return math.ceil(dice * ground.params.unsupplied_fire) if firer.supply == "none" else dice


def dice_words(ground: Ground, firer: Unit, full: int, against: str, at: int | None = None) -> str:
    strength, cuts = ground.card(firer).strength, ""
    if firer.strength != strength:
        cuts += f", × {firer.strength}/{strength} strength"
    if ground.weather.fire != 1:
        cuts += f", × {ground.weather.fire:.0%} for {ground.weather.name} (ours)"
    if firer.unit_type:
        factors = _type_factors(ground, firer, at).items()
        cuts += "".join(f", × {factor:g} for {what} (ours)" for what, factor in factors if factor != 1)
    if firer.supply == "none":
        cuts += ", halved out of supply (K22)"
    return f"{dice_of(ground, firer, full, at)}: " * bool(cuts) + f"{full} against {against}{cuts}"


def full_dice(card: Card, mode: FireMode, kind: str | None) -> tuple[int, str]:
    """A card's dice against a kind of target, and what that target is called."""
    if kind in ARMOURED:
        if mode == "assault" and card.close_armour is not None:
            return card.close_armour, "armour at close quarters"
        return card.armour, "armour"
    return (card.air, "aircraft") if kind == "aircraft" else (card.soft, "a soft target")


def throw_of(
    ground: Ground, mode: FireMode, firer: Unit, kind: str | None, at: int | None
) -> tuple[int, str]:
    """A unit's dice against a kind of target on a hex, and the words for them."""
    terrain = firer.unit_type and (firer.unit_type, at is not None and ground.terrain[at])
    key = firer.card, firer.strength, firer.supply == "none", mode == "assault", kind, terrain
    if (throw := ground.throws.get(key)) is None:
        full, against = full_dice(ground.card(firer), mode, kind)
        throw = dice_of(ground, firer, full, at), dice_words(ground, firer, full, against, at)
        ground.throws[key] = throw
    return throw


def accuracy_of(ground: Ground, mode: FireMode, firer: Unit, at: int | None, seen: bool) -> tuple[int, str]:
    params = ground.params
    if mode in ("fire", "sector", "suppress") and at is not None:
        distance = ground.grid.distance(firer.cell, at)
        bonus = params.suppress_bonus if mode == "suppress" else 0
        return min(6, ground.cards[firer.card].accuracy[distance - 1] + bonus), f"range {distance}"
    if not seen:
        return params.blind_accuracy, "nobody sees a target"
    name, words = _ACCURACIES[mode]
    return getattr(params, name), words


def aim(ground: Ground, mode: FireMode, firer: Unit, target: Unit | None, at: int | None = None) -> Shot:
    at = target.at if target else at
    dice = throw_of(ground, mode, firer, target.kind if target else None, at)[0]
    if firer.spent and mode not in FREE_MODES and shells_left(ground, firer) == 0:
        dice = 0
    accuracy = accuracy_of(ground, mode, firer, at, target is not None)[0]
    defence = defence_total(ground, target) if target and mode != "suppress" else 0
    return Shot(mode, firer, target, at, dice, accuracy, defence)


def working(ground: Ground, shot: Shot) -> list[list[str]]:
    mode, firer, target = shot.mode, shot.firer, shot.target
    dice = throw_of(ground, mode, firer, target.kind if target else None, shot.at)[1]
    why = accuracy_of(ground, mode, firer, shot.at, target is not None)[1]
    rows = [["Dice", dice], ["Hits on", f"{shot.accuracy} or less: {why}"]]
    if target and mode != "suppress":
        rows.append(["Defence", summed(defence_of(ground, target))[1]])
    return rows


def best_shot(ground: Ground, mode: FireMode, firer: Unit, targets: Iterable[Unit]) -> Shot | None:
    """The shot that promises most, at the weakest of equals. None if the firer has no dice for any."""
    shots = [shot for target in sorted(targets) if (shot := aim(ground, mode, firer, target)).dice]
    return max(shots, key=_promise) if shots[1:] else shots[0] if shots else None


def _promise(shot: Shot) -> tuple[bool, float, int]:
    assert shot.target
    pointless = shot.mode == "suppress" and shot.target.suppressed is not None
    return not pointless, round(shot.expected, 9), -shot.target.strength


def reach(ground: Ground, unit: Unit) -> frozenset[int]:
    """Where a unit's direct fire reaches."""
    return ground.sight.around[unit.cell, ground.ranges[unit.card]]


def reach_of_all(ground: Ground, units: Iterable[Unit]) -> set[int]:
    around, ranges = ground.sight.around, ground.ranges
    return set[int]().union(*{around[unit.cell, ranges[unit.card]] for unit in units})


def fire_zone(ground: Ground, known: TurnState, side: str) -> Mask:
    return ground.grid.mask(reach_of_all(ground, known.ground_units(side)))
