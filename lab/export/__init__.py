"""Taking a game or a lesson away: replays, pictures, reports and data."""
