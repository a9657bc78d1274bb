"""A class's server: one game or one piece of homework, reached by links. It runs on Tornado."""
