"""Get a map: choose an area and its layers, and grid them into a new scenario or under an old one."""

from typing import Any

from lab.core.errors import BadInputError
from lab.core.scenario import Scenario
from lab.ui.dialogs import Dialog, Host
from lab.ui.dialogs.atlas.panel import Atlas


def open_dialog(host: Host, message: dict[str, Any]) -> Dialog:
    if not message.get("regrid"):
        return Atlas(host, None)
    if not isinstance(host.subject, Scenario):
        raise BadInputError("Only a scenario in the editor can be gridded again.")
    return Atlas(host, host.subject)
