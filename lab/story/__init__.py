"""A game as one viewer would tell it: the log's words, engagements, despatches and the key moments."""
