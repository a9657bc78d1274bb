"""The air phase: interception, ground fire, strikes and scouting."""

from lab.engine.dice import Dice
from lab.engine.state import Report
from lab.rules.wego.simulation.fire import attack_crossings, ordered_shots
from lab.rules.wego.simulation.ground import Ground
from lab.rules.wego.simulation.shots import Shot, aim
from lab.rules.wego.simulation.state import Scouting, TurnState, Unit
from lab.rules.wego.simulation.volley import volley


def _flying(state: TurnState, *orders: str) -> list[Unit]:
    flying = [unit for unit in state.units.values() if unit.kind == "aircraft" and unit.order]
    return sorted([unit for unit in flying if not orders or unit.order in orders])


def fly(ground: Ground, state: TurnState, dice: Dice) -> list[Report]:
    state.scouting.clear()
    for unit in _flying(state):
        state.change(unit.id, ready=state.time + 1 + ground.params.rearm_turns)
    reports = volley(ground, state, dice, _dogfights(ground, state, dice))
    reports += volley(ground, state, dice, _flak(ground, state))
    reports += attack_crossings(ground, state, dice, _flying(state, "bomb_low", "bomb_high"))
    strikes = ordered_shots(ground, state, "strike_low", "strike_low")
    strikes += ordered_shots(ground, state, "strike_high", "strike_high")
    reports += volley(ground, state, dice, strikes)
    for unit in _flying(state, "scout"):
        if unit.target is not None:
            state.scouting[unit.id] = Scouting(unit.side, unit.target, ground.card(unit).sight)
            text = f"{unit.name} scouted over {ground.board.describe(unit.target)}."
            reports.append(ground.report(state.time, "scout", text, unit.target, (unit.side,), unit=unit.id))
    return reports


def _dogfights(ground: Ground, state: TurnState, dice: Dice) -> list[Shot]:
    """Interceptors share out the enemies in the air, fighters last. Each aircraft fires once."""
    shots: dict[str, Shot] = {}
    pairs = []
    for side in ground.sides:
        prey = sorted(
            (unit for unit in _flying(state) if unit.side != side),
            key=lambda unit: (
                unit.order == "intercept",
                dice.lot(state.time, "intercept", unit.id),
            ),
        )
        hunters = [unit for unit in _flying(state, "intercept") if unit.side == side and prey]
        pairs += [(hunter, prey[i % len(prey)]) for i, hunter in enumerate(hunters)]
    for firer, target in [*pairs, *((target, hunter) for hunter, target in pairs)]:
        shots.setdefault(firer.id, aim(ground, "dogfight", firer, target))
    return [shot for _, shot in sorted(shots.items()) if shot.dice]


def _flak(ground: Ground, state: TurnState) -> list[Shot]:
    """Units in and next to a hex fire on aircraft that come in low over it. Hidden ones keep still."""
    planes = [(u, u.target) for u in _flying(state, "strike_low", "bomb_low") if u.target is not None]
    stacks = state.stacks_at({cell for _, target in planes for cell in ground.sight.disc[target, 1]})
    return [
        aim(ground, "flak", gunner, plane)
        for plane, target in planes
        for gunner in sorted(unit for cell in ground.sight.disc[target, 1] for unit in stacks[cell])
        if gunner.side != plane.side
        and ground.card(gunner).air
        and not gunner.hidden
        and gunner.suppressed is None
    ]
