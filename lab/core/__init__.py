"""The engine: boards, scenarios, games and views. It knows no particular rule set."""
