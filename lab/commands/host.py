"""`scenario-lab host`."""

from pathlib import Path
from typing import Annotated

import typer


def host(
    what: Annotated[
        str, typer.Argument(help="A shipped scenario; a scenario, game or lesson file; or a room's folder.")
    ],
    seat: Annotated[
        list[str] | None,
        typer.Option(help='Such as japan, "russia/1st Army" or observer. By default, each side.'),
    ] = None,
    friction: Annotated[bool, typer.Option("--friction", help="Own sight only, and slow orders.")] = False,
    deadline: Annotated[float | None, typer.Option(help="Seconds for each turn's orders.")] = None,
    seed: Annotated[int, typer.Option(help="The dice of a new game.")] = 0,
    homework: Annotated[bool, typer.Option("--homework", help="Set the lesson of that name.")] = False,
    mission: Annotated[
        int | None, typer.Option(min=1, help="Set only the mission of this step of the lesson, from 1.")
    ] = None,
    folder: Annotated[Path | None, typer.Option(help="Where to keep it. By default, under rooms.")] = None,
    network: Annotated[
        bool | None, typer.Option("--network/--no-network", help="Let other computers reach it.")
    ] = None,
    listen: Annotated[str | None, typer.Option(help="The IP address to listen on.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default, from 8765 on.")] = None,
    url: Annotated[str | None, typer.Option(help="Where users find it, as behind a proxy.")] = None,
    certificate: Annotated[Path | None, typer.Option(help="A PEM certificate, for HTTPS.")] = None,
    key: Annotated[Path | None, typer.Option(help="Its key, if that is in another file.")] = None,
    cards: Annotated[
        Path | None, typer.Option(help="Write the links to this HTML file, with QR codes, and print none.")
    ] = None,
) -> None:
    """Host a game or homework for a class, or open an earlier room again."""
    import gc
    import shlex

    from lab.base.errors import unknown
    from lab.base.paths import as_path, write_bytes
    from lab.base.shipped import locate
    from lab.engine.game import Game
    from lab.hosts.room import hosting
    from lab.hosts.room.cards import page_of_cards
    from lab.hosts.room.folder import Folder
    from lab.lessons.lesson import Lesson
    from lab.scenario.scenario import Scenario
    from lab.seats.files.saves import load

    kind = "lesson" if homework or mission else "scenario"
    subject = as_path(what) if Folder(what).holds_room else load(locate(kind, what))
    if isinstance(subject, Lesson) and mission:
        steps = [number for number, step in enumerate(subject.steps, 1) if step.command]
        if mission not in steps:
            raise unknown("mission at step", mission, map(str, steps))
    with hosting.host(
        Game(subject, seed) if isinstance(subject, Scenario) else subject,
        seat or None,
        friction=friction,
        deadline=deadline,
        mission=None if mission is None else mission - 1,
        folder=folder,
        network=listen or network,
        port=port,
        url=url,
        certificate=certificate,
        key=key,
    ) as room:
        lines = [f"{link}: {address}" for link, address in room.links.items()]
        if cards:
            lines = [f"The links are in {write_bytes(cards, page_of_cards(room.title, room.links.items()))}."]
        again = f"scenario-lab host {shlex.quote(str(room.folder))}"
        lines += ["", room.reach, f"Ctrl-C closes the room. To open it again, with the same links: {again}"]
        print(room.title, "", *lines, sep="\n", flush=True)
        # Each full collection would stop the room for a tenth of a second, to look through the libraries.
        gc.freeze()
        room.wait()
