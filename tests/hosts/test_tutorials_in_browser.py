"""Both tutorials, won by someone who only does what the screen points at."""

import pytest
from playwright.sync_api import expect

import lab as api
from tests.browser import SCREEN
from tests.rooms import whole_lab
from tests.screens import PHONE, opened_on

# Waits for a new instruction whose ring has come to rest, or for the end. It reads only what is drawn.
_INSTRUCTION = """async ([root, last]) => {
  const part = (name) => root.querySelector(`.sl-guide-${name}`);
  const middle = ({x, y, width, height}) => width ? [x + width / 2, y + height / 2] : null;
  const look = () => ({
    said: [part("text").innerText, part("action").innerText, root.dataset.time],
    ring: middle(part("ring").getBoundingClientRect()),
    spot: middle(part("spot").getBoundingClientRect()),
  });
  const seen = look();
  const ended = root.querySelector(".sl-outcome")?.checkVisibility();
  if (!ended && (!seen.ring || String(seen.said) === String(last))) return null;
  for (let i = 0; i < 3; i++) await new Promise(requestAnimationFrame);
  if (JSON.stringify(seen) !== JSON.stringify(look())) return null;
  const isCovered = (node) => [...node.getClientRects()].some(({x, y, width, height}) =>
    [x + 2, x + width - 2].some((u) => !node.contains(document.elementFromPoint(u, y + height / 2))));
  return {...seen, ended, covered: [part("text"), part("action")].some(isCovered)};
}"""


def instructions(lab):
    said, root = None, lab.root.element_handle()
    for _ in range(2000):
        if seen := lab.page.evaluate(_INSTRUCTION, [root, said]):
            assert not seen["covered"], seen
            if seen["ended"]:
                return
            said = seen["said"]
            yield seen
        else:
            lab.page.wait_for_timeout(50)
    raise AssertionError(f"The guide is stuck at {said}")


@pytest.mark.parametrize(("title", "screen"), [("the junction", SCREEN), ("the height", PHONE)])
def test_a_tutorial_is_won_by_following_the_screen(chromium, tmp_path, monkeypatch, title, screen):
    monkeypatch.chdir(tmp_path)
    with (
        whole_lab(tmp_path / "room", api.Scenario(api.Board.blank(4, 4)), at_home=True) as room,
        opened_on(screen, chromium, room.links["lab"]) as (lab, hand),
    ):
        cards = lab(".sl-pictured")
        expect(cards.locator("h3").nth(1)).to_have_text("Tutorial: the height")
        assert (
            cards.locator("img").evaluate_all("(all) => all.map((img) => img.naturalWidth > 0)") == [True] * 6
        )
        start = lab.button(f"Start Tutorial: {title}")
        start.scroll_into_view_if_needed()
        hand.press(lab.middle(start))
        lab.root.get_by_label("Speed").select_option("60")
        texts = set()
        for seen in instructions(lab):
            text, action, _ = seen["said"]
            texts.add(text)
            if action.startswith("Drag"):
                hand.drag((seen["ring"], seen["spot"]))
            else:
                hand.press(seen["ring"])
        expect(lab(".sl-guide")).to_contain_text("You have won")
        assert len(texts) > 10
