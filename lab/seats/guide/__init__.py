"""Leading a learner through a scenario's guide."""
