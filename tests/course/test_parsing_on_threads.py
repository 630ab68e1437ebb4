"""The grader reads several students' files at once."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from puzzlekit.course.notebooks.cells import Cell
from puzzlekit.course.notebooks.forms import nbconvert
from puzzlekit.course.notebooks.forms.syntax import is_python
from puzzlekit.course.notebooks.passages import passages_of
from puzzlekit.course.notebooks.python_names import names_needed

READERS = {
    "syntax": is_python,
    "prose": lambda code: passages_of([Cell("", "code", code)], []),
    "names": names_needed,
    "magics": lambda code: nbconvert.read(f"# In[1]:\nget_ipython().system({code})"),
}


@pytest.fixture
def switching_threads():
    """Python 3.11 can switch threads inside `ast.parse`, when it collects garbage there."""

    def pause(*_):
        time.sleep(0.0001)

    thresholds = gc.get_threshold()
    gc.set_threshold(50, 10**6, 10**6)
    gc.callbacks.append(pause)
    yield
    gc.callbacks.remove(pause)
    gc.set_threshold(*thresholds)


@pytest.mark.parametrize("reader", READERS)
def test_threads_read_what_one_thread_reads(reader, switching_threads):
    codes = ["[" * depth + "1," * 200 + "]" * depth for depth in range(1, 20)]
    expected = [READERS[reader](code) for code in codes]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(READERS[reader], codes)) == expected
