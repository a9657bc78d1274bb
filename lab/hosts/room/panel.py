"""The teacher's panel of links, which is the same in the lab and on the umpire's page."""

from collections import Counter
from typing import Any

from lab.hosts.room.activity import Activity, OpenPage
from lab.hosts.room.address import Address
from lab.hosts.room.cards import page_of_cards, qr_code
from lab.seats.messages import room as m


def overview(activity: Activity, address: Address) -> dict[str, Any]:
    pages, base = Counter(page.link for page in activity.pages), address.base
    return {
        "kind": activity.kind,
        "title": activity.title,
        "teacher": activity.teacher,
        "reach": address.reach,
        "private": address.is_private,
        "fault": activity.fault,
        "links": [
            {
                "link": key,
                "title": link.title,
                "player": link.player,
                "pages": pages[key],
                "canFree": link.can_free,
                "url": (url := f"{base}#{activity.secrets[key]}"),
                "qr": qr_code(url),
            }
            for key, link in activity.links().items()
        ],
        **activity.overview(),
    }


def handouts(activity: Activity, address: Address) -> list[tuple[str, str]]:
    """The title and address of each link that the teacher hands out."""
    return [
        (link.title, f"{address.base}#{activity.secrets[key]}")
        for key, link in activity.links().items()
        if key != activity.teacher and not link.personal
    ]


def act(
    activity: Activity, address: Address, message: m.LinkMessage, sender: OpenPage | None = None
) -> tuple[str, bytes] | None:
    """Returns a file to download, if one was asked for."""
    match message:
        case m.RevokeLink(link=link):
            activity.revoke(link, but=sender)
        case m.FreeLink(link=link):
            activity.free(link)
        case m.PrintLinks():
            return "links.html", page_of_cards(activity.title, handouts(activity, address))
    return None
