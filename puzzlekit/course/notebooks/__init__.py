"""A learner's own notebooks: handing them out, reading them, and bringing them up to date."""
