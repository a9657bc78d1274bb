"""M7, M8 and M18: who stands where, and so zones of control, command and room in a hex."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from lab.board.hexes import Mask
from lab.rules.realtime.simulation.ground import Ground
from lab.rules.realtime.simulation.state import FIGHTERS, RealTimeState, Unit

T = TypeVar("T")
_GUNS: tuple[str, ...] = ("artillery",)


class Positions:
    """An index of a state's units. Move and remove units through it, and it stays true."""

    def __init__(self, ground: Ground, state: RealTimeState) -> None:
        self.ground = ground
        self.state = state
        self.stacks: dict[str, dict[int, list[str]]] = {side: {} for side in ground.sides}
        for unit in state.units.values():
            stacks = self.stacks[unit.side]
            if unit.at in stacks:
                stacks[unit.at].append(unit.id)
            else:
                stacks[unit.at] = [unit.id]
        self._answers: dict[tuple[object, str], Any] = {}
        self._hostile = {side: self.stacks[enemy] for side, enemy in ground.enemy.items()}

    def once(self, compute: Callable[[Ground, RealTimeState, str], T], side: str) -> T:
        """Something about a side as it was when first asked of this index, which lasts a second at most."""
        if (compute, side) not in self._answers:
            self._answers[compute, side] = compute(self.ground, self.state, side)
        answer: T = self._answers[compute, side]
        return answer

    def units(self, side: str, cell: int) -> list[Unit]:
        return [self.state.units[unit_id] for unit_id in sorted(self.stacks[side].get(cell, ()))]

    def hostile(self, side: str) -> dict[int, list[str]]:
        return self._hostile[side]

    def enemies_beside(self, side: str, cell: int) -> list[int]:
        hostile = self._hostile[side]
        return [n for n in self.ground.grid.neighbours[cell] if n in hostile]

    def in_enemy_zoc(self, side: str, cell: int) -> bool:
        hostile, units, with_zoc = self._hostile[side], self.state.units, self.ground.with_zoc
        for n in self.ground.grid.neighbours[cell]:
            if n in hostile:
                for unit_id in hostile[n]:
                    if ((unit := units[unit_id]).unit_type or unit.kind) in with_zoc:
                        return True
        return False

    def has_room(self, unit: Unit, cell: int, *, halted_only: bool = False) -> bool:
        stack = self.stacks[unit.side].get(cell)
        if not stack:
            return True
        others = [self.state.units[unit_id] for unit_id in stack]
        return fits(self.ground, unit, [u for u in others if not u.route] if halted_only else others)

    def nearest_room(self, unit: Unit, cell: int) -> int | None:
        """That hex or, if it is full or the enemy's, the nearest with room."""
        hostile = self._hostile[unit.side]
        path = self.ground.nearest(
            cell,
            lambda near: (
                near not in hostile and self.has_room(unit, near) and not self.ground.bars(unit, near)
            ),
        )
        return None if path is None else [cell, *path][-1]

    def move(self, unit_id: str, cell: int, **fields: Any) -> Unit:
        start, unit = self.state.units[unit_id].at, self.state.change(unit_id, at=cell, **fields)
        self._shift(unit, start)
        return unit

    def step(self, unit: Unit) -> Unit:
        """`move` to the next hex of its route."""
        moved = self.state.units[unit.id] = unit.stepped()
        self._shift(moved, unit.at)
        return moved

    def add(self, unit: Unit) -> None:
        self.state.units[unit.id] = unit
        self._enter(unit)

    def remove(self, unit_id: str) -> None:
        self._strike_off(self.state.units.pop(unit_id))

    def _enter(self, unit: Unit) -> None:
        self.stacks[unit.side].setdefault(unit.at, []).append(unit.id)

    def _strike_off(self, unit: Unit) -> None:
        _unstack(self.stacks[unit.side], unit.at, unit.id)

    def _shift(self, unit: Unit, start: int) -> None:
        stacks = self.stacks[unit.side]
        _unstack(stacks, start, unit.id)
        stacks.setdefault(unit.at, []).append(unit.id)


def _unstack(stacks: dict[int, list[str]], cell: int, unit_id: str) -> None:
    if len(stacks[cell]) == 1:
        del stacks[cell]
    else:
        stacks[cell].remove(unit_id)


def fits(ground: Ground, unit: Unit, stack: Iterable[Unit]) -> bool:
    """Whether a unit may stand with these friends."""
    if unit.kind == "hq":
        return True
    if unit.kind == "artillery":
        kinds, room = _GUNS, ground.params.stack_artillery
    else:
        kinds, room = FIGHTERS, ground.params.stack_fighters
    for other in stack:
        if other.kind in kinds and other.id != unit.id:
            room -= 1
    return room > 0


def zoc_cells(ground: Ground, state: RealTimeState, side: str) -> set[int]:
    """The six hexes around each of a side's infantry and cavalry units, or as its type has it."""
    around, with_zoc = ground.grid.neighbours, ground.with_zoc
    return set[int]().union(
        *[
            around[u.at]
            for u in state.units.values()
            if u.side == side and (u.unit_type or u.kind) in with_zoc
        ]
    )


def zoc(ground: Ground, state: RealTimeState, side: str) -> Mask:
    return ground.grid.mask(zoc_cells(ground, state, side))


def leaders_of(ground: Ground, state: RealTimeState, group: str) -> list[Unit]:
    """M26: those of a side, or of a contingent that has its own."""
    return [u for u in state.units.values() if u.kind == "hq" and ground.own.command_group(u) == group]


def command(ground: Ground, state: RealTimeState, group: str) -> Mask:
    leaders = [(unit.at, ground.params_of(unit).command_radius) for unit in leaders_of(ground, state, group)]
    return ground.remember(("command", group), leaders, lambda: ground.grid.cover(leaders))
