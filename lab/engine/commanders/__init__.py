"""Several people on one side: who commands what, what each knows, and how long word takes between them."""
