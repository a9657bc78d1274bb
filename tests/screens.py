"""The lab on a desktop, a tablet or a phone, worked with a mouse or with fingers."""

from contextlib import contextmanager

from tests.browser import SCREEN, LabPage, watched_page

PHONE, TABLET = {"width": 390, "height": 720}, {"width": 820, "height": 1180}


class Fingers:
    """Real touches, as the browser makes them from a screen's."""

    def __init__(self, page):
        self._page, self._line = page, page.context.new_cdp_session(page)

    def _touch(self, kind, *points):
        touches = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(points)]
        self._line.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def press(self, point):
        self._page.touchscreen.tap(*point)

    def drag(self, *ways):
        """Each way is one finger's start and end."""
        self._touch("touchStart", *(start for start, _ in ways))
        for part in (0.25, 0.5, 0.75, 1):
            self._touch(
                "touchMove", *([a + (b - a) * part for a, b in zip(*way, strict=True)] for way in ways)
            )
        # A finger that is lifted at speed flings, and the browser spends the next tap on stopping that.
        self._page.wait_for_timeout(150)
        self._touch("touchEnd")


class Mouse:
    def __init__(self, page):
        self._mouse = page.mouse

    def press(self, point):
        self._mouse.click(*point)

    def drag(self, way):
        self._mouse.move(*way[0])
        self._mouse.down()
        self._mouse.move(*way[1], steps=4)
        self._mouse.up()


@contextmanager
def opened_on(screen, browser, url):
    """Yields the lab and the hand that works it. Any page error or outside request fails the test."""
    touch = screen != SCREEN
    page, faults = watched_page(browser, viewport=screen, has_touch=touch, is_mobile=touch)
    try:
        page.goto(url)
        yield LabPage(page, page.locator(".sl-lab")), Fingers(page) if touch else Mouse(page)
    finally:
        page.context.close()
    assert faults == []
