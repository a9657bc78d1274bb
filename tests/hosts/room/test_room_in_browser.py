"""A teacher opens a room from the lab, and students come in by its links."""

from playwright.sync_api import expect

import lab
import lab.hosts.jupyter.lab
from lab.hosts.room import address
from lab.hosts.room.room import Room
from tests.rooms import small_lesson, whole_lab
from tests.seats.pages import battle


def link_in(page, title):
    return page.root.get_by_label(f"Link: {title}", exact=True).input_value()


def test_a_game_is_hosted_from_the_menu_and_a_page_outlasts_its_server(join, tmp_path, monkeypatch):
    monkeypatch.setattr(address, "FIRST_PORT", 0)
    with whole_lab(tmp_path / "lab", battle("realtime")) as own:
        teacher = join(own.links["lab"])
        teacher.button("Game…").click()
        teacher.button("Host this game…").click()
        teacher.root.get_by_role("group", name="Blue").get_by_label("Left").check()
        teacher.button("Open the room").click()
        teacher.button("QR code: Blue, Left").click()
        expect(teacher.root.get_by_role("img", name="QR code")).to_be_visible()
        teacher(".sl-large-code").click()
        student = join(link_in(teacher, "Blue, Left"), "<b>Ann</b>")
        row = teacher.root.get_by_role("group", name="Blue, Left")
        expect(row).to_contain_text("<b>Ann</b>, here")
        expect(student.button("Game…")).to_be_hidden()

        folder = Room.open_rooms[-1].folder
        teacher.button("Close the room").click()
        teacher.button("Close it for everyone?").click()
        expect(student.root).to_contain_text("Trying again")
        teacher(".sl-earlier-rooms").get_by_title(str(folder)).click()
        expect(student.root).not_to_contain_text("Trying again")
        student.click_counter("left")
        student.click_hex((2, 33))
        expect(student.root).to_contain_text("Bound for hex 0233")
        assert "left" in [order.unit for order in Room.open_rooms[-1].game.history.moments[-1].orders]

        row.get_by_role("button", name="Revoke").click()
        row.get_by_role("button", name="Shut it out?").click()
        expect(student.root).to_contain_text("This link was withdrawn")
        expect(student(".sl-counter")).to_have_count(0)


def test_a_student_does_his_homework_and_the_teacher_sees_it(join):
    room = lab.host(small_lesson(), port=0)
    student = join(room.links["class"], "Ann")
    student.root.get_by_label("Your answer").fill("<img src=x> the ford")
    student.button("Hand in").click()
    expect(student.root).to_contain_text("For the ford.")
    student.button("Next ›").click()
    student.button("Take command: Left").click()
    expect(student.button("Back to the lesson")).to_be_visible()
    student.click_counter("left")
    student.click_hex((2, 32))
    student.button("Resolve turn").click()
    expect(student.root).to_have_attribute("data-time", "1")
    student.page.goto("about:blank")
    student.page.goto(room.links["class"])
    student.button("Go on as Ann").click()
    expect(student.root).to_have_attribute("data-time", "1")

    teacher = join(room.links["teacher"])
    expect(teacher.root.get_by_role("row", name="Ann")).to_contain_text("<img src=x> the ford")
    with teacher.page.expect_download() as download:
        teacher.button("Download CSV").click()
    assert "Ann,<img src=x> the ford,,not finished" in download.value.path().read_text(encoding="utf-8-sig")
    teacher.button("All routes").click()
    expect(teacher.root).to_contain_text("Not finished: Ann.")
    teacher.button("Class…").click()
    teacher.button("Open Ann's game").click()
    expect(teacher.button("Close Ann's game")).to_be_visible()
    expect(teacher.counter("left")).to_be_visible()
