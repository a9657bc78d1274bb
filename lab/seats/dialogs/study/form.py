"""What the study panel offers to vary, and the study that a filled form asks for."""

from dataclasses import replace
from typing import Any

from lab.base.errors import BadInputError, unknown
from lab.engine.bots import named_bots
from lab.engine.registry import find_rules
from lab.scenario.params import ParamInfo, describe_params
from lab.scenario.scenario import Scenario
from lab.seats.dialogs.study.results import side_rows
from lab.seats.messages.study import ForceCard, MeasureCard, RuleCard, StudyForm
from lab.study import changes
from lab.study.balancing import Balance
from lab.study.cases import AS_IT_IS, COLUMNS, Case, make_cases
from lab.study.design import Design
from lab.study.measures import Measure, losses_of, time_taken, troops_of
from lab.study.ranges import delay_range, strength_range
from lab.study.sides import side_id
from lab.study.study import Study, plan_study


def offer(scenario: Scenario) -> dict[str, Any]:
    rules = find_rules(scenario.rules)
    schemas = rules.params_type.model_json_schema()["properties"]
    topics: dict[str, list[dict[str, Any]]] = {name: [] for name in ("Variants", *rules.topics.values())}
    for info in describe_params(rules.params_type).values():
        if param := _param(scenario, info, schemas[info.name]):
            topic = "Variants" if info.name in rules.variants else rules.topics.get(info.rule, "Other rules")
            topics.setdefault(topic, []).append(param)
    forces: dict[tuple[str, str], list[tuple[str, str]]] = {}
    chain = scenario.chain
    for unit in scenario.units.values():
        for name in dict.fromkeys([*reversed(chain.of(unit)), *filter(None, [unit.contingent])]):
            forces.setdefault((unit.side, name), []).append((unit.id, unit.name))
    length = rules(scenario.setting()).length - scenario.start_time
    return {
        "name": scenario.name,
        "sides": side_rows(scenario),
        "topics": [(topic, params) for topic, params in topics.items() if params],
        "forces": [
            {"side": side, "formation": name, "units": units} for (side, name), units in forces.items()
        ],
        "formations": [(side, name) for side in scenario.sides for name in troops_of(scenario, side)],
        "places": [
            (site.side, site.name) for site in scenario.sites if site.kind == "objective" and site.name
        ],
        "hasRecord": bool(scenario.record),
        "bots": list(named_bots(rules)),
        "stepName": rules.step_name,
        "delay": int(float(f"{max(1, length / 6):.1g}")),
    }


def _param(scenario: Scenario, info: ParamInfo, schema: dict[str, Any]) -> dict[str, Any] | None:
    """None for tables and names, which have no short list of values."""
    schema = schema.get("anyOf", [schema])[0]
    choices: list[tuple[Any, str]] | None = None
    if info.names_side:
        choices = [(None, "nobody"), *((side, record.name) for side, record in scenario.sides.items())]
    elif schema.get("type") == "boolean":
        choices = [(True, "on"), (False, "off")]
    elif "enum" in schema:
        choices = [(choice, str(choice)) for choice in schema["enum"]]
    elif schema.get("type") not in ("integer", "number"):
        return None
    keys = [info.name, *(f"{info.name}.{side}" for side in scenario.sides if info.by_side)]
    # Where a side has a value of its own, the general one does not reach it, so each side is varied alone.
    apart = any(key in scenario.params for key in keys[1:])
    return {
        "name": info.name,
        "label": info.name.replace("_", " ").capitalize(),
        "description": info.description,
        "given": info.given,
        "now": {key: scenario.params[key] for key in keys[apart:]},
        "choices": choices,
        "whole": schema.get("type") == "integer",
        "least": schema.get("minimum"),
        "most": schema.get("maximum"),
    }


def study_of(scenario: Scenario, form: StudyForm) -> Study | Balance:
    seed = filled(form.seed, "the first seed")
    if form.question == "balance":
        trials = filled(form.trials, "the number of trials")
        return Balance(scenario, _ranges(scenario, form), form.goal, trials=trials, seed=seed, bots=form.bots)
    measures = dict(_measure(scenario, card) for card in form.measures)
    precision = None if form.precision is None else form.precision / 100
    if form.question == "ranking":
        games, ranges = filled(form.samples, "the number of games"), _ranges(scenario, form)
        return plan_study(
            scenario, games, seed, ranges=ranges, bots=form.bots, measures=measures, precision=precision
        )
    plan = Design(_cases(scenario, form), form.bots, measures)
    return Study(plan, filled(form.games, "the number of games"), seed, precision)


def _measure(scenario: Scenario, card: MeasureCard) -> tuple[str, Measure]:
    side = scenario.sides[side_id(scenario.sides, card.side)].name
    if card.kind == "losses":
        return f"Share lost by {card.name} ({side})", losses_of(card.name, side=card.side)
    steps = find_rules(scenario.rules).step_name
    return f"Capture of {card.name} by {side}, in {steps}s", time_taken(card.name, card.side)


def _ranges(scenario: Scenario, form: StudyForm) -> dict[str, Any]:
    choices = {param["name"]: param["choices"] for _, params in offer(scenario)["topics"] for param in params}
    ranges: dict[str, Any] = {}
    for card in form.ranges:
        name, wanted = card.key, choices.get(card.key.partition(".")[0])
        if card.kind == "rule" and wanted:
            wanted = [value for value, _ in wanted]
        else:
            wanted = tuple(filled(end, f"both ends of the range of {name}") for end in (card.low, card.high))
        if card.kind != "rule":
            name += f" ({scenario.sides[side_id(scenario.sides, card.side)].name})"
            name += ", arrival" * (card.kind == "delay")
            make = strength_range if card.kind == "strength" else delay_range
            wanted = make(card.key, wanted[0], wanted[1], side=card.side)
        if name in ranges:
            raise BadInputError(f"{name} is listed twice. Take one of the two away.")
        ranges[name] = wanted
    if not ranges:
        raise BadInputError("Add a rule or a force that may change.")
    return ranges


def _cases(scenario: Scenario, form: StudyForm) -> list[Case]:
    """The scenario as it is comes first, so every other case is set against it."""
    vary: dict[str, Any] = {}
    for card in form.cards:
        name, levels = _rule(scenario, card) if isinstance(card, RuleCard) else _force(scenario, card, vary)
        title = Case({}, scenario).heading(name).removesuffix(": ") or name
        if name in vary:
            raise BadInputError(f"{title} is listed twice. Take one of the two away.")
        if len(levels) < 2:
            raise BadInputError(f"Choose something else to try for {title}, or take it away.")
        vary[name] = levels
    cases = make_cases(scenario, vary)
    return [replace(case, title=_title(case, cases[0])) for case in cases]


def _title(case: Case, first: Case) -> str:
    changed = [name for name, value in case.varied.items() if value != first.varied[name]]
    return case.described(changed) or "The scenario as it is"


def filled(number: Any, what: str) -> Any:
    if number is None:
        raise BadInputError(f"Fill in {what}.")
    return number


def _rule(scenario: Scenario, card: RuleCard) -> tuple[str, list[Any]]:
    return card.key, list(dict.fromkeys([scenario.params[card.key], *card.values]))


def _force(scenario: Scenario, card: ForceCard, taken: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    side, who = card.side, card.unit or card.formation
    if side not in scenario.sides:
        raise unknown("side", side, scenario.sides)
    name = scenario.units[who].name if card.unit in scenario.units else who
    if name in taken or name in scenario.params or name in COLUMNS:
        name += f" ({scenario.sides[side].name})"
    made = [changes.remove(who, side=side)] if card.remove else []
    if card.strengthen:
        made.append(changes.strengthen(who, filled(card.factor, f"the strength of {name}"), side=side))
    if card.delay:
        made.append(changes.delay(who, filled(card.steps, f"the delay of {name}"), side=side))
    return name, {AS_IT_IS: None, **{change.label: change for change in made}}
