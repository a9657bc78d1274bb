"""A script that uses the public names which `samples/v1_api.py` does not."""

from concurrent.futures import ThreadPoolExecutor

import lab

scenario = lab.load_scenario("tutorial")
scenario.calendar = lab.Calendar(start="1905-02-20 06:00", minutes_per_step=24)
game = lab.Game(scenario, bots=["russia"])
game.step(60)
assert str(game.view().date) == "1905-02-21 06:00:00"

scenario.sides["japan"] = lab.Side(edge="south", name="Nippon", colour="#aa0000")
scenario.add_estimate("japan", "cavalry", (2, 2), count=2)
future = game.view("japan").imagine(seed=1)
assert isinstance(future.copy(), lab.Simulation)
future.give([lab.Order(future.view("japan").pieces[0].id, "halt")])
future.step(60)
assert (future.time, future.outcome) == (120, None)

short = lab.load_scenario("tutorial")
short.params["time_limit"] = 10
with ThreadPoolExecutor(1) as executor:
    found = lab.balance(
        short, {"sight": (2, 4)}, trials=1, games=1, check=1, executor=executor, progress=False
    )
assert found.complete

env = lab.make_env(short, "japan")
env.reset(seed=1)
assert env.step({"japan": [0]})[2] == {"japan": True}

battle = lab.Game(lab.load_scenario("tutorial"), bots=["japan", "russia"])
battle.run()
assert lab.despatches(battle, "japan")
assert 0 < len(lab.key_moments(battle, "japan")) <= 3

with lab.host(lab.Game(short), seats=["japan"], port=0) as room:
    assert {"japan", "umpire"} <= room.links.keys()
