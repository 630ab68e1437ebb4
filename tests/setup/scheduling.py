"""A pytest plugin: mark the slow kinds of test, and share the tests among xdist's workers."""

import os

import pytest

SLOW_KINDS = ("install", "browser", "notebook")


def pytest_configure(config):
    if hasattr(config, "workerinput"):
        # Each core already has a worker of xdist. A test that needs more says `jobs=2`.
        for name in ("PUZZLEKIT_JOBS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
            os.environ.setdefault(name, "1")


@pytest.hookimpl(tryfirst=True)  # before -m and xdist read the markers
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix == ".ipynb":
            item.add_marker("notebook")
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker("browser")
        # A file stays on one worker, as its tests share fixtures, or its cells a Jupyter kernel.
        if not item.get_closest_marker("any_worker"):
            item.add_marker(pytest.mark.xdist_group(item.path.stem))
    # The short files come last, so that the workers finish together.
    slow_files = {i.path for i in items if any(map(i.get_closest_marker, SLOW_KINDS))}
    items.sort(key=lambda item: item.path not in slow_files)
