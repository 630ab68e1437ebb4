"""The course as a book of web pages, which need no Python and no network. Sphinx builds it."""
