"""A board and a view as shapes, symbols and colours."""
