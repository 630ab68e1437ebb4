"""The text forms in which a notebook is saved or exported, each read back into cells."""
