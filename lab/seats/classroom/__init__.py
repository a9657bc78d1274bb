"""A class at one game: its seats, who sits at them, and the debrief. It knows no server."""
