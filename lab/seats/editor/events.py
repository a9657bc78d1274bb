"""The Events tab: what happens at a time, on a condition or by chance."""

from typing import Any

from lab.base.errors import BadInputError
from lab.engine.display import Area, Shape
from lab.engine.event_text import effect_text, hex_text, trigger_text, with_names
from lab.scenario.events import ScenarioEvent
from lab.scenario.weather import CHANGEABLE, LIGHTS, WEATHERS, Factors
from lab.seats import forms
from lab.seats.directive_tool import time_text, times_after
from lab.seats.editor import event_edits
from lab.seats.editor.draft import Draft
from lab.seats.editor.event_edits import troop_names
from lab.seats.forms import Data
from lab.seats.messages.base import Message
from lab.seats.messages.events import AddEvent, DropEvent, PickEvent, SetEvent, SetWeather
from lab.seats.messages.page import Click

HEX_TOOL = "event_hex"
_KINDS = {
    "weather": "Change the weather",
    "night": "Night, every day",
    "bring": "Bring troops",
    "delay": "Delay troops",
    "release": "Release a formation",
    "message": "Show a message",
}
_CONDITIONS = {
    "taken": "a place is taken",
    "losses": "losses are reached",
    "sighted": "an enemy is sighted",
    "enemy_near": "the enemy nears a place",
    "event": "another event has happened",
}
_REPEATS = [(None, "never"), ("always", "again and again"), ("once", "until it happens")]


def _chosen(draft: Draft) -> ScenarioEvent | None:
    index, events = draft.toolbox.event, draft.scenario.events
    return events[index] if index is not None and index < len(events) else None


def sections(draft: Draft) -> list[Data]:
    if event := _chosen(draft):
        return _Form(draft, event).sections()
    rules, units = draft.analysis.rules, draft.scenario.units.values()
    entries = [
        forms.entry(
            event.name + draft.dated(event.at),
            f"{trigger_text(rules, event)}. {effect_text(rules, event)}",
            action=forms.button("×", {"do": "drop_event", "index": i}, title=f"Delete {event.name}"),
            message={"do": "pick_event", "index": i},
        )
        for i, event in enumerate(with_names(each, units) for each in draft.scenario.events)
    ]
    kinds = (forms.button(label, {"do": "add_event", "kind": kind}) for kind, label in _KINDS.items())
    none = forms.text("None yet. An event comes at a time, on a condition or by chance.")
    return [
        forms.section("New event", draft.option_buttons("side", draft.sides), forms.buttons(*kinds)),
        forms.section("Events", *(entries or [none])),
    ]


class _Form:
    def __init__(self, draft: Draft, event: ScenarioEvent) -> None:
        self._draft, self._event, self._rules = draft, event, draft.analysis.rules
        self._troops = troop_names(draft.scenario, event.side)

    def sections(self) -> list[Data]:
        draft, event, rules = self._draft, self._event, self._rules
        done = forms.button("‹ Done", {"do": "pick_event", "index": None})
        delete = forms.button("Delete", {"do": "drop_event", "index": draft.toolbox.event})
        own, named = f"The event {event.name} ", with_names(event, draft.scenario.units.values())
        return [
            forms.section("Event", forms.buttons(done, delete)) | {"pinned": True},
            forms.section(
                "",
                forms.entry(f"{trigger_text(rules, named)}.", effect_text(rules, named)),
                *(forms.entry(p.text, warns=True) for p in draft.analysis.problems if p.text.startswith(own)),
                forms.field("Name", event.name, self._about("name")),
                self._choice("Side", "side", event.side, [(None, "neither"), *draft.sides]),
                self._knows(),
            ),
            forms.section("When", *self._when()),
            forms.section("What happens", *self._effects()),
        ]

    def _about(self, name: str) -> Data:
        return {"do": "set_event", "index": self._draft.toolbox.event, "name": name}

    def _choice(self, label: str, name: str, value: Any, choices: forms.Choices, **looks: Any) -> Data:
        """A value that is not on offer, such as a formation that has gone, is still shown."""
        choices = list(choices)
        choices += [(value, str(value))] * all(value != each for each, _ in choices)
        return forms.choice(label, value, self._about(name), choices, **looks)

    def _time(self, label: str, name: str, never: str) -> Data:
        value, scenario = getattr(self._event, name) or None, self._draft.scenario
        times = sorted({*times_after(self._rules, scenario.start_time), *filter(None, [value])})
        return self._choice(
            label, name, value, [(None, never), *((t, time_text(self._rules, t)) for t in times)]
        )

    def _steps(self, label: str, name: str, **looks: Any) -> Data:
        steps, calendar = getattr(self._event, name), self._draft.scenario.calendar
        note = f"{steps * calendar.minutes_per_step / 60:.3g} h of the battle" if steps and calendar else ""
        label = f"{label}, {self._rules.step_name}s"
        return forms.field(label, steps, self._about(name), "number", note=note, **looks)

    def _knows(self) -> Data:
        event, choices = self._event, [("both", "both, in advance"), ("both later", "both, once it happens")]
        if event.side:
            name = self._draft.scenario.sides[event.side].name
            choices += [("side", f"{name}, in advance"), ("side later", f"{name}, once it happens")]
        value = ("both" if event.is_told_to(None) else "side") + " later" * event.surprise
        return self._choice("Known to", "knows", value, choices)

    def _when(self) -> list[Data | None]:
        event, when = self._event, self._event.when.arguments() if self._event.when else {}
        kind = next((name for name in _CONDITIONS if name in when), None)
        repeat = ("once" if event.once else "always") if event.every else None
        return [
            self._time("From" if kind or repeat else "At", "at", "the start"),
            self._date("Or a date", "date") if self._draft.scenario.calendar else None,
            self._choice("Only if", "condition", kind, [(None, "no condition"), *_CONDITIONS.items()]),
            *self._condition(),
            forms.field("Chance, %", 100 * event.chance, self._about("chance"), "number"),
            self._choice("Try again", "repeat", repeat, _REPEATS),
            self._steps("Every", "every", drafts=False) if repeat else None,
            self._time("No later than", "until", "the end") if kind or repeat or event.until else None,
        ]

    def _condition(self) -> list[Data]:
        draft, event, when, items = self._draft, self._event, self._event.when, []
        if when is None:
            return []
        for where in when.hexes:
            label = f"Place: {hex_text(self._rules, where)}. Change…"
            items.append(forms.buttons(draft.tool_button(label, HEX_TOOL)))
        if when.enemy_near:
            items.append(forms.field("Within, hexes", when.radius, self._about("radius"), "number"))
        if when.losses:
            shares = sorted({0.1, 0.2, 0.25, 0.33, 0.4, 0.5, 0.75, 1, when.losses})
            items.append(self._choice("Losses", "losses", when.losses, [(s, f"{s:.0%}") for s in shares]))
            whose = [(None, "the whole side"), *self._troops]
            items.append(self._choice("Of", "formation", event.formation, whose))
        if when.sighted is not None:
            enemy = next(side for side in draft.scenario.sides if side != event.side)
            enemies = [("", "any enemy"), *troop_names(draft.scenario, enemy)]
            items.append(self._choice("Sighted", "sighted", when.sighted, enemies))
        if when.event:
            others = [(each.name, each.name) for each in draft.scenario.events if each.name != event.name]
            items.append(self._choice("After", "event", when.event, others))
        return items

    def _effects(self) -> list[Data | None]:
        event, items = self._event, list[Data | None]()
        for name, kinds in (("weather", WEATHERS), ("light", LIGHTS)):
            value, choices = getattr(event, name), [(None, "no change"), *((kind, kind) for kind in kinds)]
            items.append(self._choice(name.capitalize(), name, value, choices))
            if value in CHANGEABLE:
                items += self._factors(value)
        if event.weather or event.light:
            items.append(self._steps("Lasts", "lasts", placeholder="until it changes"))
            if self._draft.scenario.calendar and not (event.when or event.every):
                items.append(self._date("Or until", "ends"))
        if event.side:
            items += [
                self._whom("Bring", "bring", "They wait off the map, and then enter where they are placed."),
                self._whom("Delay", "delay", "Only those that have yet to arrive."),
                self._steps("By", "by") if event.delay else None,
                self._whom("Release", "release", "They cannot move until then."),
            ]
        else:
            items.append(forms.text("To bring, delay or release troops, choose a side above."))
        return [*items, forms.field("Message", event.message, self._about("message"), "long")]

    def _factors(self, name: str) -> list[Data]:
        factors = self._draft.scenario.weathers.get(name, CHANGEABLE[name]).model_dump()
        cells = (
            forms.field(
                f"{part.capitalize()} in {name}, %",
                100 * factor,
                {"do": "set_weather", "weather": name, "name": part},
                "number",
            )
            for part, factor in factors.items()
        )
        return [
            forms.row("", *(forms.text(part.capitalize()) for part in factors)),
            forms.row(f"In any {name}, %", *cells),
        ]

    def _date(self, label: str, name: str) -> Data:
        example = "13:30, or 9 March 06:00"
        return forms.field(label, "", self._about(name), placeholder=example, drafts=False)

    def _whom(self, label: str, name: str, note: str) -> Data:
        value = getattr(self._event, name)
        return self._choice(label, name, value, [(None, "nobody"), *self._troops], note=note if value else "")


def marks(draft: Draft) -> list[Shape]:
    """The ground that the open event's condition is about."""
    event, grid = _chosen(draft) if draft.toolbox.tab == "events" else None, draft.scenario.board.grid
    when = event.when if event else None
    reach = when.radius if when and when.enemy_near else 0
    return [Area("goal", grid.cover([(grid.cell(where), reach)])) for where in (when.hexes if when else ())]


def gesture(draft: Draft) -> tuple[str, str]:
    return "", "Click the hex that the condition is about."


def act(draft: Draft, message: Message) -> None:
    scenario, toolbox = draft.scenario, draft.toolbox
    if isinstance(message, SetEvent | DropEvent) and message.index >= len(scenario.events):
        raise BadInputError("That event is no longer in the scenario.")
    toolbox.tool = ""
    match message:
        case PickEvent(index=index):
            toolbox.event = index
        case SetWeather(weather=weather, name=name) if weather in CHANGEABLE:
            share, schema = forms.entered(message), forms.schemas(Factors)[name]
            usual = getattr(CHANGEABLE[weather], name)
            factor = usual if share is None else forms.within(schema, name.capitalize(), share, percent=True)
            with draft.undo.step(f"what {weather} does"):
                scenario.set_weather(weather, **{name: factor})
        case AddEvent(kind=kind):
            with draft.undo.step("the new event"):
                event_edits.add(draft, kind)
            toolbox.event = len(scenario.events) - 1
        case SetEvent(index=index, name=name):
            with draft.undo.step("the change to the event"):
                event_edits.change(draft, index, name, forms.entered(message))
            if name == "condition" and marks(draft):
                toolbox.tool, toolbox.kind = HEX_TOOL, ""
        case Click(at=cell) if toolbox.event is not None and marks(draft):
            with draft.undo.step("the event's place"):
                event_edits.change(draft, toolbox.event, "hex", scenario.board.grid.hex(cell))
        case DropEvent(index=index):
            name, toolbox.event = scenario.events[index].name, None
            with draft.undo.step("deleting the event"):
                scenario.events = scenario.events[:index] + scenario.events[index + 1 :]
            waiting: list[Any] = [*scenario.events, *scenario.directives]
            if any(each.when and each.when.event == name for each in waiting):
                draft.say(f"Something still waits for {name}, and will never begin. See Check.")
