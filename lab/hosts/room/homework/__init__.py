"""A lesson, or one of its missions, that each student works through alone."""
