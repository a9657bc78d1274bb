"""A small replay and a small lesson, as the files that a teacher hands out."""

import lab
from lab.lessons.steps import Arrow


def skirmish():
    scenario = lab.Scenario(lab.Board.blank(14, 12, 1).with_label((9, 6), "Mill", "hamlet"))
    scenario.params.update({"time_limit": 40, "melee_seconds": 5, "fog": False})
    scenario.add_unit("guard", side="blue", kind="infantry", at=(3, 10), formation="Guard")
    scenario.add_unit("foe", side="red", kind="infantry", at=(11, 1), formation="Foe")
    return scenario


def march():
    """The Guard marches north between two steps, and the first has a question."""
    scenario = skirmish()
    lesson, place = lab.Lesson.from_scenario(scenario), scenario.board.lon_lat
    first = lesson.steps[0].model_copy(update={"question": "Which way?", "answer": "North."})
    guard, foe = first.formations
    second = {
        "id": "march",
        "title": "Past the Mill",
        "question": "",
        "formations": (foe, guard.model_copy(update={"line": (place((3, 2)),)})),
        "arrows": (Arrow(side="blue", line=(place((3, 10)), place((3, 4))), label="Night march"),),
    }
    lesson.steps[:] = first, first.model_copy(update=second)
    return lesson


def lesson_url(folder):
    return lab.export_game(march(), folder / "lesson.html").as_uri()


def replay_url(folder):
    """The Guard attacks a picket, from the first second."""
    scenario = skirmish()
    scenario.add_unit("picket", side="red", kind="infantry", at=(3, 9))
    scenario.add_unit("staff", side="blue", kind="hq", at=(3, 11))
    game = lab.Game(scenario, 1)
    game.order("guard", "attack", to=(3, 9))
    game.run()
    return lab.export_game(game, folder / "replay.html").as_uri()
