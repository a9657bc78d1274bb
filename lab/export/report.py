"""The after-action report: one HTML page with charts, the map and the key events."""

import base64
import io
from html import escape

from matplotlib.figure import Figure

from lab.core.game import Game
from lab.draw import frame, timeline
from lab.draw.portrait import portrait

_STYLE = """
body { max-width: 60em; margin: 2em auto; padding: 0 1em; color: #2f2a24; font: 16px/1.45 Georgia, serif; }
img { max-width: 100%; }
table { border-collapse: collapse; }
tr { border-bottom: 1px solid #d6ccb4; }
td, th { padding: 2px 14px 2px 0; text-align: left; vertical-align: top; }
"""


def _image(content: bytes, description: str) -> str:
    return f'<img alt="{description}" src="data:image/png;base64,{base64.b64encode(content).decode()}">'


def _table(header: list[str], rows: list[list[object]]) -> str:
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
            axes.plot(
                *zip(*points, strict=True),
                dashes,
                color=sides[key].colour,
                label=sides[key].name.replace("$", r"\$"),
            )
        axes.set(title=measure, xlabel=game.rules.step_name.capitalize(), ylim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(frameon=False)
    figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()


def report(game: Game, side: str | None) -> bytes:
    start, end = game.view_at(0, side), game.view_at(len(game.history.moments) - 1, side)
    rules, sides, status = end.rules, game.scenario.sides, frame.status(end)
    outcome = status["outcome"]
    result = f"{outcome['title']}. {outcome['reason']}." if outcome else f"Unfinished at {status['clock']}."
    viewer = f"It holds only what {sides[side].name} knew." if side else "It is the umpire's account."
    fights = sum(event.kind in rules.combat_events for event in end.events)
    lost = [unit for unit in start.pieces if end.commands(unit) and end.piece(unit.id) is None]
    sections = {
        "Strength, supply and score": _image(_charts(game, side), "Charts of strength, supply and score"),
        "Points": _table(
            ["For", *(record.name for record in sides.values())],
            [[label, *(points[key] for key in sides)] for label, points in status["scoreSheet"].items()],
        ),
        "The field at the end": _image(portrait(end).render("png", 90), "The map at the end"),
        "Key events": _table(
            ["When", "What"],
            [[rules.clock(e.time), e.text] for e in end.events if e.kind in rules.key_events],
        ),
        "Units lost": _table(
            ["Side", "Unit", "Formation"], [[sides[u.side].name, u.name, u.formation] for u in lost]
        ),
    }
    title = escape(f"{game.scenario.name}: after-action report")
    body = "".join(f"<h2>{heading}</h2>{content}" for heading, content in sections.items())
    lead = escape(f"{result} There were {fights} combats. This reports a simulation, not history. {viewer}")
    page = (
        f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    )
    return f"{page}<h1>{title}</h1><p>{lead}</p>{body}</html>".encode(errors="replace")
