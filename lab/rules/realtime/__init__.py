"""The real-time rules, M1 to M19, written for Mukden 1905."""

from lab.rules.realtime.ruleset import RealTime

RULES = RealTime
