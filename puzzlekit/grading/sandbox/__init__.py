"""The separate, limited process in which a student's code runs."""
