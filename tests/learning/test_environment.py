import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import parallel_api_test, parallel_seed_test

import lab


def field(rules="realtime", hidden=(23, 0)):
    scenario = lab.Scenario(lab.Board.blank(24, 24), rules)
    scenario.add_unit("b1", side="blue", kind="infantry", at=(2, 22), formation="Left", strength=4)
    scenario.add_unit("b2", side="blue", kind="infantry", at=(6, 22), formation="Right", strength=3)
    scenario.add_unit("r1", side="red", kind="infantry", at=hidden, formation="Guard")
    scenario.add_objective((2, 18), attacker="blue")
    scenario.params["time_limit" if rules == "realtime" else "turns"] = 120 if rules == "realtime" else 4
    return scenario


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_it_passes_pettingzoos_own_tests(rules):
    parallel_api_test(lab.make_env(field(rules)))
    parallel_seed_test(lambda: lab.make_env(field(rules)))


@pytest.mark.parametrize("name", ["tutorial", "bain-tsagan"])
def test_observations_lie_in_their_spaces(name):
    env = lab.make_env(lab.load_scenario(name))
    seen, _ = env.reset(seed=1)
    for side in env.agents:
        env.action_space(side).seed(1)
    seen, *_ = env.step({s: env.action_space(s).sample(mask=seen[s]["action_mask"]) for s in env.agents})
    assert all(env.observation_space(side).contains(seen[side]) for side in env.possible_agents)
    assert {directive.side for directive in env.game.view().directives} == set(env.possible_agents)


def test_the_arrays_show_the_units_and_their_directives():
    env = lab.make_env(field(), "blue")
    code = env.encodings["blue"]
    env.reset(seed=1)
    first = code.observe(env.game.view("blue"))
    planes = dict(zip(code.planes, first["map"], strict=True))
    assert (planes["own"][2, 22], planes["own"][6, 22], planes["own"].sum()) == (4, 3, 7)
    assert np.argwhere(planes["own_objective"]).tolist() == [[2, 18]]
    assert first["formations"][0, :3] == pytest.approx([4, 2 / 24, 22 / 24])

    seen, *_ = env.step({"blue": [0, code.choice("hold", (9, 15))]})
    assert [(d.formation, d.kind, d.line) for d in env.game.view("blue").directives] == [
        ("Right", "hold", ((9, 15),))
    ]
    assert seen["blue"]["formations"][1, 3:] == pytest.approx([9 / 24, 15 / 24, 1, 0, 0, 0, 0, 0])
    assert seen["blue"]["time"] == pytest.approx([10 / 120])
    assert list(env.game.bots) == ["red"]


@pytest.mark.parametrize("rules", ["realtime", "wego"])
def test_an_unseen_enemy_leaves_no_trace(rules):
    one, other = (lab.make_env(field(rules, at)).reset(seed=1)[0] for at in ((23, 0), (20, 1)))
    assert data_equivalence(one["blue"], other["blue"], exact=True)
    assert not data_equivalence(one["red"], other["red"])


def test_a_formation_that_is_gone_can_only_carry_on():
    env = lab.make_env(field())
    env.reset(seed=1)
    env.game.edit("remove", "b2")
    seen, *_ = env.step({"blue": [0, 5]})
    left, right = seen["blue"]["action_mask"]
    assert (left.all(), np.flatnonzero(right).tolist(), env.game.view("blue").directives) == (True, [0], [])


def test_a_policy_wins_its_reward_and_then_the_same_game_as_a_bot():
    scenario = field()
    scenario.params["hold_seconds"] = 20
    env = lab.make_env(scenario, every=20)
    attack = [env.encodings["blue"].choice("attack", (2, 18)), 0]
    totals = []
    for action in ([0, 0], attack):
        env.reset(seed=3)
        rewards = []
        while env.agents:
            rewards.append(env.step({"blue": action})[1])
        assert not any(any(each.values()) for each in rewards[:-1])
        totals.append(rewards[-1])
    game = lab.Game(scenario, 3, {"blue": env.bot(lambda seen: attack), "red": "idle"})
    assert totals == [{"blue": 0, "red": 0}, {"blue": 1, "red": -1}]
    assert (game.run(), game.time) == (env.game.outcome, env.game.time)
    assert len(game.view("blue").directives) == 1


@pytest.mark.parametrize("action", [[0], [0, 10**6], [0, -1], [0.5, 0], "hold", None])
def test_a_bad_action_is_refused_and_changes_nothing(action):
    env = lab.make_env(field())
    env.reset(seed=1)
    with pytest.raises(lab.BadInputError, match="for each of its formations: Left, Right"):
        env.step({"red": [1], "blue": action})
    assert len(env.game.history.moments) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"agents": ["green"]}, "green"),
        ({"bots": {"red": "idle", "blue": "idle"}}, "at least one side"),
        ({"every": 15}, "10 or a multiple"),
        ({"formations": {"blue": ["Guard"]}}, "Guard"),
        ({"places": []}, "one place"),
        ({"render_mode": "human"}, "human"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(lab.BadInputError, match=message):
        lab.make_env(field(), **options)


def test_it_draws_the_map():
    env = lab.make_env(field(), render_mode="rgb_array")
    env.reset(seed=1)
    picture = env.render()
    assert (picture.dtype, picture.shape[2]) == (np.uint8, 3)
    assert picture.std() > 0
