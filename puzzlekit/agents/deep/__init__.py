"""What surrounds `dqn.py`: its task, settings and networks, its files, and games to test it on.

Only training needs PyTorch. A stored network plays with NumPy.
"""

from puzzlekit.core import lazy

__getattr__ = lazy.submodules(__name__)
