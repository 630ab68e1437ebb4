"""From a lesson's folder to its notebooks, its key and its packed checks."""
