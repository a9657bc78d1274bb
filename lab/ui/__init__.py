"""The lab in Jupyter."""
