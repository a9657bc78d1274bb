from lab.story.engagement import steps
from lab.story.log import fights
from lab.story.past import Past


def walk(game, side=None, fight=0):
    """The steps of one of a side's engagements."""
    events = game.view(side).events
    return steps(Past(game, side), events, fights(game.rules, events)[fight])
