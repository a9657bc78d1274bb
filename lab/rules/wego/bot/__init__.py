"""The bot. It keeps no memory, so a loaded or rewound game plays on as it would have."""

from lab.rules.wego.bot.commander import commander

__all__ = ["commander"]
