"""Where a room listens, what its links begin with, and who can reach it."""

import os
import socket
import ssl
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil
from pydantic import Field, field_validator
from tornado.netutil import bind_sockets

from lab.base.errors import BadInputError
from lab.base.paths import as_path
from lab.base.records import Record, checked

LOOPBACK = "127.0.0.1"
FIRST_PORT, _PORTS_TRIED = 8765, 30
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


class Address(Record):
    """`url` is where users find the room, if not where it listens: a proxy, or a certificate's name."""

    listen: str = LOOPBACK
    # With None, the first that is free.
    port: int | None = Field(default=None, ge=0, le=65535)
    url: str = Field(default="", max_length=500)
    certificate: str = ""
    key: str = ""

    @field_validator("listen")
    @classmethod
    def _is_ip(cls, text: str) -> str:
        return str(ip_address(text))

    @field_validator("url")
    @classmethod
    def _is_url(cls, text: str) -> str:
        if not (text := text.strip()):
            return ""
        parts = urlsplit(text)
        odd = not text.isascii() or any(sign in text for sign in " ?#@\\")
        if parts.scheme not in _DEFAULT_PORTS or not parts.hostname or parts.port == 0 or odd:
            raise ValueError("Give a plain address, such as https://school.example/room/")
        host = parts.netloc.lower().removesuffix(_DEFAULT_PORTS[parts.scheme])
        return f"{parts.scheme}://{host}{parts.path.rstrip('/')}/"

    def changed(self, **changes: object) -> "Address":
        given = {name: value for name, value in changes.items() if value is not None}
        return checked(Address, "The room's address", dict(self) | given)

    @property
    def base(self) -> str:
        """A link is this, a # and a secret. Browsers send that part to no server, log or referrer."""
        if self.url:
            return self.url
        everywhere = ip_address(self.listen).is_unspecified
        host = next(iter(network_addresses()), LOOPBACK) if everywhere else self.listen
        return (
            f"{'https' if self.certificate else 'http'}://{f'[{host}]' if ':' in host else host}:{self.port}/"
        )

    @property
    def is_private(self) -> bool:
        return ip_address(self.listen).is_loopback and not self.url

    @property
    def reach(self) -> str:
        if self.is_private:
            return "Only this computer can reach the room. Its links do not work on any other."
        listen, ways = ip_address(self.listen), [self.url] * bool(self.url)
        if listen.is_unspecified:
            ways.append(f"port {self.port} on any of this computer's networks")
        elif not listen.is_loopback:
            ways.append(f"{listen}, port {self.port}")
        sentences = [f"Anyone who can reach {' or '.join(ways)} can reach the room."]
        if listen.is_global:
            sentences.append("That is a public address, so this may be the whole internet.")
        elif not listen.is_loopback:
            sentences.append("That is usually everyone on the same Wi-Fi or school network.")
        sentences.append("Only a link lets them in, and whoever has one can use it.")
        if self.base.startswith("http:") or not (listen.is_loopback or self.certificate):
            sentences.append("Traffic is not encrypted, so someone who listens in could read the links.")
        return " ".join(sentences)

    def tls(self) -> ssl.SSLContext | None:
        if not (self.certificate or self.key):
            return None
        if not self.certificate:
            raise BadInputError("A key needs its certificate too.")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        try:
            # Without a password, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(self.certificate, self.key or None, password="")
        except ssl.SSLError:
            raise BadInputError(
                f"Cannot use {self.certificate}. Give a certificate and its own key, both in PEM form, "
                "and the key without a password."
            ) from None
        except OSError as error:
            files = " or ".join(filter(None, [self.certificate, self.key]))
            raise BadInputError(f"Cannot read {files}: {error.strerror}.") from None
        return context

    def bound(self) -> tuple["Address", list[socket.socket]]:
        """The listening sockets, and this address with the port that they got."""
        ports = range(FIRST_PORT, FIRST_PORT + _PORTS_TRIED) if self.port is None else [self.port]
        for port in ports:
            try:
                sockets = bind_sockets(port, self.listen)
                return self.changed(port=sockets[0].getsockname()[1]), sockets
            except OSError as error:
                reason = error.strerror
        raise BadInputError(
            f"Cannot listen on {self.listen}, port {port}: {reason}. Close the room or the program that "
            "has that port, or choose another port or network."
        )


def default_address() -> Address:
    """On a JupyterHub, its administrator says where the hub expects a room."""
    return Address().changed(
        port=os.environ.get("SCENARIO_LAB_ROOM_PORT") or None, url=os.environ.get("SCENARIO_LAB_ROOM_URL")
    )


def network_addresses() -> dict[str, str]:
    """This computer's addresses, each with its interface. The likeliest for a classroom comes first."""
    running = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = {
        each.address: name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET
        if not (ip_address(each.address).is_loopback or ip_address(each.address).is_link_local)
    }
    # Containers and virtual machines mostly take 172.x, and end in .1.
    return dict(sorted(found.items(), key=lambda pair: (pair[0].endswith(".1"), pair[0].startswith("172."))))


def listen_address(network: bool | str) -> str:
    if network is True:
        for address in network_addresses():
            return address
        raise BadInputError("This computer is on no network. Connect it, and try again.")
    return network or LOOPBACK


def full_path(path: str | os.PathLike[str] | None) -> str | None:
    """A room may be opened again from another working folder."""
    return str(as_path(path).resolve()) if path else None if path is None else ""
