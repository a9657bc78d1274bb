"""Today's rivers, ways, woods, waters and places from OpenStreetMap, through osmnx and an Overpass server."""

import math
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise
from typing import Any

import pandas as pd
from geopandas import GeoDataFrame
from pydantic_core import from_json

from lab.base.errors import BadInputError
from lab.geo.download.service import CONNECT_SECONDS, USER_AGENT, Service
from lab.geo.gis.frames import WGS84
from lab.geo.readers.osm_roles import COLUMNS, Tags, merged, sorted_into_roles
from lab.geo.readers.roles import Bounds

URL = "https://overpass-api.de/api"
MAX_PIECES = 120
# The least and the most seconds between an answer and the next request.
PACE: tuple[float, float] = (1, 30)
_QUERY_SECONDS = 180
# osmnx keeps its settings in a module, so downloads take turns.
_turn = threading.Lock()


def pieces(bounds: Bounds) -> list[Bounds]:
    """An area in pieces that a public server takes. They lie on a lattice, so that the cache serves again."""
    west, south, east, north = bounds
    latitude = abs(south + north) / 2

    def cuts(low: float, high: float, step: float) -> list[tuple[float, float]]:
        inner = [n * step for n in range(math.floor(low / step) + 1, math.ceil(high / step))]
        return list(pairwise([low, *inner, high]))

    columns = cuts(west, east, 0.5 if latitude < 60 else 1 if latitude < 75 else 2)
    found = [(w, s, e, n) for s, n in cuts(south, north, 0.5) for w, e in columns]
    if len(found) > MAX_PIECES:
        raise BadInputError(
            f"That area needs {len(found)} requests to OpenStreetMap, and one download makes at most "
            f"{MAX_PIECES}, for about 500 km by 500. Choose a smaller area, or use files of your own."
        )
    return found


def features(service: Service, bounds: Bounds, tags: dict[str, Tags]) -> dict[str, GeoDataFrame]:
    """The shapes of each role, with the columns `name` and `kind`. A role may have none."""
    # Slow to import, and most users never download.
    import osmnx

    parts, frames = pieces(bounds), []
    wanted: dict[str, Any] = merged(tags.values())
    columns = [*wanted, *COLUMNS, "geometry"]

    def request(piece: Bounds) -> Any:
        with _configured(osmnx, service):
            try:
                return osmnx.features_from_bbox(piece, wanted).reindex(columns=columns)
            except osmnx._errors.InsufficientResponseError:
                return None
            except (KeyError, TypeError, ValueError):
                raise service.fault(
                    f"sent data that cannot be read. Delete the folder {service.cache} and try again."
                ) from None

    for number, piece in enumerate(parts):
        doing = f"OpenStreetMap, part {number + 1} of {len(parts)}"
        frames.append(service.patiently(partial(request, piece), number / len(parts), doing))
    found = [frame for frame in frames if frame is not None]
    everything = pd.concat(found) if found else GeoDataFrame(columns=columns, geometry="geometry", crs=WGS84)
    everything = everything[~everything.index.duplicated()].reset_index(drop=True)
    return sorted_into_roles(everything, tags)


@contextmanager
def _configured(osmnx: Any, service: Service) -> Iterator[None]:
    """Point osmnx at a server, and afterwards leave it as the user had it.

    Left alone it tries a busy server for ever, waits a minute for an absent one, asks a public resolver for
    a name that it cannot find, and takes an answer that the server cut short for a whole one.
    """

    def inspect(response: Any, **_: Any) -> None:
        if not response.is_redirect:
            # Overpass rests a user for a time that grows with the time that the last query took.
            service.hold_off(min(max(PACE[0], response.elapsed.total_seconds()), PACE[1]))
            service.check(response)
            _check_answer(service, response.content)

    ours = {
        "overpass_url": service.url,
        "overpass_rate_limit": False,
        "overpass_settings": f"[out:json][timeout:{_QUERY_SECONDS}]",
        "requests_timeout": (CONNECT_SECONDS, _QUERY_SECONDS + 20),
        "requests_kwargs": {**osmnx.settings.requests_kwargs, "hooks": {"response": inspect}},
        "http_user_agent": USER_AGENT,
        "http_referer": USER_AGENT,
        "doh_url_template": None,
        "max_query_area_size": 1e11,
        "use_cache": True,
        "cache_only_mode": False,
        "cache_folder": service.cache,
    }
    with _turn:
        theirs, resolver = {name: getattr(osmnx.settings, name) for name in ours}, socket.getaddrinfo
        vars(osmnx.settings).update(ours)
        try:
            yield
        finally:
            vars(osmnx.settings).update(theirs)
            # osmnx replaces this, to pin the server's address.
            socket.getaddrinfo = resolver


def _check_answer(service: Service, content: bytes) -> None:
    try:
        answer = from_json(content)
    except ValueError:
        answer = None
    if not isinstance(answer, dict) or not isinstance(answer.get("elements"), list):
        raise service.fault("did not answer as an Overpass server does. Check the address.")
    # A query that runs out of time or memory still gets HTTP 200, with part of the data and a remark.
    if "error" in str(answer.get("remark", "")):
        raise service.fault(
            f"gave up before the end ({str(answer['remark'])[:200].rstrip('.')}). "
            "Try again later, with fewer layers, or with another server."
        )
