"""Reading geographic layers, and gridding them into a board."""
