"""Presenting and editing a lesson, with the keys and the mouse."""

from playwright.sync_api import expect

from tests.hand_outs import lesson_url, march
from tests.labels import shown_labels
from tests.rooms import whole_lab


def present(lab):
    guard, answer = lab(".sl-counter").filter(has_text="Guard"), lab(".sl-question > .sl-prose")
    start = lab.middle(guard)
    # A glide is an animation of the same counter, whose end `middle` waits for.
    guard.evaluate(
        """(node) => new MutationObserver(() => (node.glided ||= node.getAnimations().length > 0))
             .observe(node, {attributes: true})"""
    )
    expect(answer).to_be_hidden()
    lab.page.keyboard.press("PageDown")
    expect(answer).to_be_visible()
    expect(lab(".sl-lesson h3")).to_have_text("The starting positions")
    lab.page.keyboard.press("PageDown")
    expect(lab(".sl-lesson h3")).to_have_text("Past the Mill")
    assert lab.middle(guard)[1] < start[1] - 200
    assert guard.evaluate("(node) => node.glided")
    assert {"Night march", "Mill"} <= set(shown_labels(lab))
    lab.page.keyboard.press("ArrowLeft")
    expect(answer).to_be_hidden()


def test_an_exported_lesson_reveals_its_answer_then_glides_on(join, tmp_path):
    present(join(lesson_url(tmp_path)))


def test_a_teacher_presents_labels_an_arrow_and_sets_and_tries_a_mission(join, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lesson = march()
    with whole_lab(tmp_path / "room", lesson) as room:
        lab = join(room.links["lab"])
        present(lab)
        lab.button("Edit").click()
        lab.button("Arrow").click()
        lab.stroke((6, 9), (6, 5))
        lab.enter("Label", "Feint")
        expect(lab(".sl-label").filter(has_text="Feint")).to_be_visible()
        lab.button("Add Take command").click()
        lab.button("Mark the goal").click()
        lab.stroke((8, 7))
        lab.enter("Lasts, in seconds", "0")
        expect(lab(".sl-refusal")).to_contain_text("from 1")
        lab.root.get_by_label("Briefing").fill("Seize the mill.")
        lab.button("Try it").click()
        expect(lab(".sl-brief")).to_contain_text("Seize the mill.")
        lab.button("Back to the lesson").click()
        expect(lab.button("Remove Take command")).to_be_visible()
    lon, lat = lesson.steps[0].command.mission.target
    assert lesson.maps["battle"].board.hex_at(lon=lon, lat=lat) == (8, 7)
