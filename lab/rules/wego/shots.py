"""One unit's throw at another: the dice, the number to hit, and the defence. Previews use it too."""

import math
from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

from lab.rules.wego.cards import ARMOURED
from lab.rules.wego.ground import Ground
from lab.rules.wego.state import Unit

Way: TypeAlias = Literal[
    "fire", "sector", "suppress", "assault", "indirect", "strike_low", "strike_high", "dogfight", "flak"
]
# Fire from these gives the firer's place away.
DIRECT = ("fire", "sector", "suppress", "assault")


class Shot(NamedTuple):
    """`target` is None for fire on a hex in which no enemy is in sight."""

    way: Way
    firer: Unit
    target: Unit | None
    at: int | None
    dice: int
    accuracy: int
    defence: int
    working: tuple[tuple[str, str], ...]

    def _chance_of(self, hits: int) -> float:
        p = min(self.accuracy, 6) / 6
        return float(math.comb(self.dice, hits) * p**hits * (1 - p) ** (self.dice - hits))

    @property
    def chance(self) -> float:
        """That at least one hit gets past the defence."""
        return sum(self._chance_of(hits) for hits in range(self.defence + 1, self.dice + 1))

    @property
    def expected(self) -> float:
        most = self.target.strength if self.target else self.dice
        return sum(
            self._chance_of(n) * min(n - self.defence, most) for n in range(self.defence + 1, self.dice + 1)
        )


def defence_of(ground: Ground, unit: Unit) -> list[tuple[str, int]]:
    params, parts = ground.params, [("card", ground.card(unit).defence)]
    if unit.at is not None and (unit.hidden or unit.defending):
        parts.append(("hidden (K9)" if unit.hidden else "defending", params.defend_bonus))
    if unit.entrenched:
        parts.append(("trench (K10)", params.trench_bonus))
    return parts


def summed(parts: Iterable[tuple[str, int]]) -> tuple[int, str]:
    shown = [(name, value) for name, value in parts if value]
    total = sum(value for _, value in shown)
    return total, f"{total}" + (
        f" = {', '.join(f'{v:+} {name}' for name, v in shown).lstrip('+')}" if shown else ""
    )


def dice_of(ground: Ground, firer: Unit, full: int, against: str) -> tuple[int, str]:
    """Dice in proportion to remaining strength, halved outside all supply zones; both round up."""
    strength = ground.card(firer).strength
    dice, words = math.ceil(full * firer.strength / strength), f"{full} against {against}"
    if firer.strength != strength:
        words += f", × {firer.strength}/{strength} strength"
    if firer.supply == "none":
        dice, words = math.ceil(dice * ground.params.unsupplied_fire), f"{words}, halved out of supply (K22)"
    return dice, f"{dice}: {words}"


def _accuracy(ground: Ground, way: Way, firer: Unit, target: Unit | None, at: int | None) -> tuple[int, str]:
    params = ground.params
    if way in ("fire", "sector", "suppress") and at is not None:
        distance = ground.grid.distance(firer.cell, at)
        bonus = params.suppress_bonus if way == "suppress" else 0
        return min(6, ground.card(firer).accuracy[distance - 1] + bonus), f"range {distance}"
    if target is None:
        return params.blind_accuracy, "nobody sees a target"
    return {
        "assault": (params.assault_accuracy, "close quarters"),
        "indirect": (params.observed_accuracy, "a friend sees the target"),
        "strike_low": (params.low_accuracy, "low flight"),
        "strike_high": (params.high_accuracy, "high flight"),
        "dogfight": (params.dogfight_accuracy, "air combat"),
        "flak": (params.flak_accuracy, "ground fire"),
    }[way]


def aim(ground: Ground, way: Way, firer: Unit, target: Unit | None, at: int | None = None) -> Shot:
    card, at = ground.card(firer), target.at if target else at
    if target and target.kind == "aircraft":
        full, against = card.air, "aircraft"
    elif target and target.kind in ARMOURED:
        close = way == "assault" and card.close_armour is not None
        full, against = (
            (card.close_armour or 0, "armour at close quarters") if close else (card.armour, "armour")
        )
    else:
        full, against = card.soft, "a soft target"
    dice, dice_words = dice_of(ground, firer, full, against)
    accuracy, accuracy_words = _accuracy(ground, way, firer, target, at)
    working = [("Dice", dice_words), ("Hits on", f"{accuracy} or less: {accuracy_words}")]
    defence = 0
    if target and way != "suppress":
        defence, defence_words = summed(defence_of(ground, target))
        working.append(("Defence", defence_words))
    return Shot(way, firer, target, at, dice, accuracy, defence, tuple(working))


def best_shot(ground: Ground, way: Way, firer: Unit, targets: Iterable[Unit]) -> Shot | None:
    """The shot that promises most, at the weakest of equals. None if the firer has no dice for any."""
    shots = [shot for target in sorted(targets) if (shot := aim(ground, way, firer, target)).dice]

    def promise(shot: Shot) -> tuple[bool, float, int]:
        assert shot.target
        pointless = way == "suppress" and shot.target.suppressed is not None
        return not pointless, round(shot.expected, 9), -shot.target.strength

    return max(shots, key=promise, default=None)


def reach(ground: Ground, unit: Unit) -> frozenset[int]:
    """Where a unit's direct fire reaches."""
    return ground.sight.within(unit.cell, ground.card(unit).range) - {unit.cell}
