"""A step's Take command: who can be given one, a first draft of it, and what would spoil it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from lab.base.errors import BadInputError
from lab.engine.registry import find_rules
from lab.lessons.deployment import units_along
from lab.lessons.steps import Step, TakeCommand, command_problems
from lab.scenario.placements import LonLat, Mission, Placement
from lab.scenario.scenario import Scenario
from lab.scenario.setting import time_of

# A first draft lasts this part of the whole battle, and its goal is this many hexes in radius.
_DRAFT_SHARE, _DRAFT_RADIUS = 1 / 4, 2


def formations_at(step: Step, scenario: Scenario) -> list[tuple[str, str]]:
    """The side and name of each formation that a student could command at this step."""
    units = units_along(scenario, step.formations)
    return list(dict.fromkeys((unit.side, unit.formation) for unit in units if unit.formation))


def goal_text(mission: Mission) -> str:
    """The test that the debrief applies, for a mission whose author has not put it in words."""
    result = f", and with no worse than a {mission.at_least}" if mission.at_least else ""
    return f"End with {mission.share:.0%} of your strength in the marked area{result}."


def draft_command(
    steps: Sequence[Step], index: int, scenario: Scenario, chosen: Placement | None = None
) -> TakeCommand:
    """For the `chosen` formation, or else the first. Its goal is where a later step has moved it to."""
    step = steps[index]
    offered = formations_at(step, scenario)
    if not offered:
        raise BadInputError(
            "Take command needs a formation with units. Click one on the map, and fill in Stands for."
        )
    own = formations_at(step.model_copy(update={"formations": (chosen,)}), scenario) if chosen else []
    side, formation = next((each for each in own if each in offered), offered[0])
    mission = Mission(
        side=side, formation=formation, briefing="", goal="", target=(0, 0), radius=_DRAFT_RADIUS
    )
    members = {u.id for u in units_along(scenario, step.formations) if u.formation == formation}
    here = mission.among(step.formations) or [p for p in step.formations if members.intersection(p.units)]
    target, until = _middle(here[0]), ""
    for later in steps[index + 1 :]:
        there = mission.among(later.formations) if later.map == step.map and not later.viewpoint else []
        if there and _middle(there[0]) != target:
            target, until = _middle(there[0]), later.id
            break
    # The other games of the lesson say best what still holds, and what the time is.
    earlier = next((s.command for s in steps[index::-1] if s.command and s.map == step.map), None)
    start = earlier.start if earlier else scenario.start_time
    with suppress(BadInputError):
        start = step.viewpoint.time if step.viewpoint else time_of(scenario.calendar, step.date)
    whole = find_rules(scenario.rules)(scenario.setting()).length - scenario.start_time
    start = min(start, scenario.start_time + whole)
    return TakeCommand(
        mission=mission.model_copy(update={"target": target}),
        start=start,
        end=start + max(1, round(whole * _DRAFT_SHARE)),
        until=until,
        lapsed=earlier.lapsed if earlier else (),
        resumes_plan=earlier.resumes_plan if earlier else bool(scenario.directives),
    )


def _middle(placement: Placement) -> LonLat:
    return placement.line[len(placement.line) // 2]


def mission_problems(steps: Sequence[Step], maps: Mapping[str, Scenario]) -> list[str]:
    """What would spoil any step's Take command or its debrief."""
    return [
        f"Take command in “{step.title}” needs {mission.formation}, and no formation there stands for it."
        for step in steps
        if step.command
        and (mission := step.command.mission)
        and (mission.side, mission.formation) not in formations_at(step, maps[step.map])
    ] + command_problems(steps)
