"""The after-action report: one HTML page with charts, the map and the key events."""

import base64
import io
from collections.abc import Sequence
from html import escape

from matplotlib.figure import Figure

from lab.base.words import as_subject, counted
from lab.draw import frame, timeline
from lab.draw.fonts import families, printable
from lab.draw.mission import verdict
from lab.draw.painter import exporting
from lab.draw.pictures import figure_of
from lab.engine.edits import PREFIX
from lab.engine.game import Game
from lab.engine.state import Piece
from lab.engine.view import View
from lab.story.despatches import Chronicle, Despatch, weightiest

# The kinds of event by which a unit leaves the board alive.
_DEPARTURES = {"exit": "Left by an exit", "withdrawal": "Withdrawn"}
_STYLE = """
body { max-width: 60em; margin: 2em auto; padding: 0 1em; color: #2f2a24; font: 16px/1.45 Georgia, serif; }
img { max-width: 100%; }
table { border-collapse: collapse; }
tr { border-bottom: 1px solid #d6ccb4; }
td, th { padding: 2px 14px 2px 0; text-align: left; vertical-align: top; }
"""


def _image(content: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(content).decode()}">'


def _table(header: list[str], rows: Sequence[Sequence[object]]) -> str:
    head = "".join(f"<th>{escape(cell)}</th>" for cell in header)
    body = "".join(
        "<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows
    )
    return f"<table><tr>{head}</tr>{body}</table>" if rows else "<p>None.</p>"


def _charts(game: Game, side: str | None) -> bytes:
    measures, sides = timeline.series(game, side, game.branch), game.scenario.sides
    figure, buffer = Figure(figsize=(11, 3.2), layout="constrained"), io.BytesIO()
    for axes, (measure, lines) in zip(figure.subplots(1, len(measures)), measures.items(), strict=True):
        for key, points in lines.items():
            dashes = "--" if list(sides).index(key) else "-"
            axes.plot(*zip(*points, strict=True), dashes, color=sides[key].colour)
        axes.set(title=measure, xlabel=game.rules.step_name.capitalize(), ylim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
        names = [printable(sides[key].name) for key in lines]
        for text in axes.legend(axes.lines, names, frameon=False).get_texts():
            text.set(family=families(), parse_math=False)
    with exporting():
        figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()


def _result(game: Game, end: View) -> str:
    status, mission = frame.status(end), game.scenario.mission
    if end.outcome is None:
        return f"Unfinished at {status['clock']}."
    if mission:
        ending = verdict(game, mission, end, drawn=False)
        return " ".join(
            [f"{ending['title']}. The goal of {mission.formation}: {mission.goal}", *ending["lines"]]
        )
    words, (winner, _, score) = status["outcome"], end.outcome
    leaders = [side for side, points in score.items() if points == max(score.values())]
    follows = leaders == [winner] if winner else len(leaders) > 1
    aside = f" The score ({words['score']}) did not decide it." * bool(score and not follows)
    return f"{words['title']}. {words['reason']}.{aside}"


def _gone(game: Game, end: View) -> list[tuple[Piece, int, str]]:
    """The viewer's units that are no longer on the board, with when and how they went: "" is in battle."""
    left = {
        (event.data.get("unit"), event.time): _DEPARTURES[event.kind]
        for event in end.events
        if event.kind in _DEPARTURES
    }
    present, gone = dict[str, Piece](), []
    for moment in game.history.moments:
        removed = {order.unit for order in moment.orders if order.kind == f"{PREFIX}remove"}
        for key, unit in moment.changes.get("units", {}).items():
            if unit is not None:
                present[key] = unit
            elif end.commands(last := present.pop(key)):
                how = "Removed by the umpire" if key in removed else left.get((key, moment.time), "")
                gone.append((last, moment.time, how))
    return [entry for entry in gone if entry[2] or entry[0].id not in present]


def _despatch(despatch: Despatch) -> str:
    lines = "".join(f"<li>{escape(str(line))}</li>" for line in despatch.lines)
    return f"<h3>{escape(despatch.title)}</h3><ul>{lines}</ul><p>{escape(despatch.tally)}</p>"


def report(game: Game, side: str | None) -> bytes:
    end = game.view_at(len(game.history.moments) - 1, side)
    rules, sides, status, result = end.rules, game.scenario.sides, frame.status(end), _result(game, end)
    viewer = (
        f"It holds only what {as_subject(sides[side].name)} knew." if side else "It is the umpire's account."
    )
    fights = sum(event.kind in rules.combat_events for event in end.events)
    gone = [
        ([sides[unit.side].name, unit.name, unit.formation, rules.clock(time)], how)
        for unit, time, how in _gone(game, end)
    ]
    written = Chronicle(side).despatches(game, len(game.history.moments) - 1)
    sections = {
        "Strength, supply and score": _image(_charts(game, side), "Charts of strength, supply and score"),
        "Points": _table(
            ["For", *(record.name for record in sides.values())],
            [[label, *(points[key] for key in sides)] for label, points in status["scoreSheet"].items()],
        ),
        "The field at the end": _image(figure_of(end).render("png", 90), "The map at the end"),
        "The moments that mattered most": _table(
            ["When", "What"], [[rules.clock(line.time), line] for line in weightiest(written)]
        ),
        "Despatches": "".join(map(_despatch, written)) or "<p>None.</p>",
        "Key events": _table(
            ["When", "What"],
            [[rules.clock(e.time), text] for e, text in timeline.key_events(game, end.events)],
        ),
        "Units lost": _table(["Side", "Unit", "Formation", "When"], [row for row, how in gone if not how]),
    }
    if departed := [[*row, how] for row, how in gone if how]:
        sections["Units that left the board"] = _table(["Side", "Unit", "Formation", "When", "How"], departed)
    title = escape(f"{game.scenario.name}: after-action report")
    body = "".join(f"<h2>{heading}</h2>{content}" for heading, content in sections.items())
    combats = f"The dice decided {counted(fights, 'combat')}."
    lead = escape(f"{result} {combats} This reports a simulation, not history. {viewer}")
    page = (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    )
    return f"{page}<h1>{title}</h1><p>{lead}</p>{body}</html>".encode(errors="replace")
