"""A module for each command, holding a function of its name. Heavy imports wait until it is called."""
