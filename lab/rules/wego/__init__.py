"""The simultaneous-turn rules, K1 to K23 and a base game, written for Bain Tsagan 1939."""

from lab.rules.wego.ruleset import WeGo

RULES = WeGo
