"""Counters and names in a printed picture, laid out as `lab/web/pieces` lays them out on the screen."""
