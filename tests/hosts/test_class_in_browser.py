"""An umpire and three seats play a turn under friction, through to the debrief and its replay."""

from playwright.sync_api import expect

import lab
from tests.armies import armies
from tests.browser import LabPage, watched_page

NAME, WORDS = "<b>Bo</b>", "<img src=x onerror=alert(1)> North!"


def field(page, label):
    return page.root.get_by_label(label, exact=True)


def test_an_umpire_and_three_seats_play_through_to_the_debrief(join, chromium, tmp_path):
    game, seats = lab.Game(armies("wego")), {"blue": "Ann", "blue/Left": NAME, "red": "Di"}
    # At this speed, word between Blue's two takes one turn.
    with lab.host(game, list(seats), friction=60, deadline=3600, port=0, folder=tmp_path / "room") as room:
        umpire, (chief, left, red) = (
            join(room.links["umpire"]),
            (join(room.links[s], n) for s, n in seats.items()),
        )
        umpire.page.on("dialog", lambda dialog: dialog.accept())
        expect(umpire(".sl-seat").filter(has_text="Blue, Left")).to_contain_text(NAME)
        left.button("Review").click()
        expect(left.root.get_by_role("img", name="Score")).to_be_visible()
        for control in ("Play", "Resolve turn", "Umpire", "Red", "Bookmark", "Seats", "Debrief"):
            expect(left.button(control)).to_be_hidden()
        expect(left(".sl-review :is(input, select, .sl-button):visible")).to_have_count(0)
        expect(left(".sl-counter")).to_have_count(2)

        chief("button.sl-row").filter(has_text="Left").first.click()
        chief.button("Advance directive").click()
        chief.stroke((4, 35), (9, 33))
        expect(chief(".sl-notice")).to_contain_text("Sent to Left.")
        chief.button("Messages").click()
        field(chief, "Your message").fill(WORDS)
        chief.button("Send").click()
        expect(chief(".sl-letter")).to_have_count(2)

        field(umpire, "To").select_option(label="Blue, Left")
        field(umpire, "Your report").fill("Dust to the north.")
        field(umpire, "It is").select_option("false")
        umpire.button("Send report").click()
        expect(left.button("1 new message")).to_be_visible()

        umpire.button("Play").click()
        expect(red(".sl-time-left")).to_contain_text("left")
        for page in (chief, left):
            page.button("Ready").click()
        expect(umpire(".sl-seat-bar")).to_contain_text("2 of 3 ready")
        umpire.button("Free Red, commander-in-chief").click()
        expect(red.page.get_by_text("This link was withdrawn.")).to_be_visible()

        left.button("3 new messages").click()
        expect(left(".sl-letter").first).to_contain_text(WORDS)
        left.button("Carry it out").click()
        expect(left(".sl-notice")).to_contain_text("The directive is now your order.")
        umpire.button("Resolve turn").click()
        expect(left.root).to_have_attribute("data-time", "2")

        umpire.button("Open the debrief now").click()
        expect(left.counter("lurker")).to_be_attached()
        expect(left(".sl-debrief")).to_contain_text("The umpire's false report to Blue, Left")
        left.button("His own map").click()
        expect(left.counter("lurker")).not_to_be_attached()
        left(".sl-debrief .sl-letter").first.click()
        expect(left.root).to_have_attribute("data-time", "0")
        with umpire.page.expect_download() as download:
            umpire.button("Export as a replay").click()
        download.value.save_as(tmp_path / "debrief.html")

    page, faults = watched_page(chromium)
    page.goto((tmp_path / "debrief.html").as_uri())
    replay = LabPage(page, page.locator(".sl-lab"))
    field(replay, "Follow").select_option(label=f"Blue, Left · {NAME}")
    expect(replay(".sl-letter")).to_have_count(5)
    replay(".sl-letter").filter(has_text=WORDS).click()
    expect(replay.root).to_have_attribute("data-time", "1")
    assert replay.root.evaluate("({table}) => table.frame.ghosts.shapes.map((s) => s.style)") == [
        "fog",
        "unseen",
    ]
    page.context.close()
    assert faults == []
