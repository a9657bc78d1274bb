"""The shipped rule sets. Each package names its `RuleSet` class `RULES`."""
