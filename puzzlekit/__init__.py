"""A course on game AI. docs/api.md describes every public name."""

from puzzlekit.core import lazy, moved

moved.install()  # before any module that has old names to keep is imported

from puzzlekit import agents, games
from puzzlekit.agents.drawing.expectimax_tree import search_tree
from puzzlekit.agents.table import Table
from puzzlekit.arena.clusters import cluster
from puzzlekit.arena.comparison import compare
from puzzlekit.arena.contract import check_game
from puzzlekit.arena.evaluation import evaluate
from puzzlekit.arena.replay import Replay, play
from puzzlekit.arena.results import Results
from puzzlekit.arena.runner import AgentError
from puzzlekit.arena.sweeps import sweep
from puzzlekit.arena.training import track, train
from puzzlekit.arena.watching import watch
from puzzlekit.core.errors import IllegalAction, PuzzlekitError
from puzzlekit.core.extras import require
from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.budgets import OutOfPositions, counting_positions
from puzzlekit.course.checking.checks import check, hint, solution, use
from puzzlekit.course.checking.debugging import case
from puzzlekit.course.progress.summary import progress
from puzzlekit.course.projects import ready, variant
from puzzlekit.course.quizzes.self_check import quiz
from puzzlekit.draw import plots as plot
from puzzlekit.draw.markup import show
from puzzlekit.game import Choice, Game, State, make
from puzzlekit.grading.marking.validation import validate
from puzzlekit.grading.tournaments.packing import capstone_game, pack
from puzzlekit.studies.figures import measured, published
from puzzlekit.studies.scoreboard import own_games, play_yourself, record, scoreboard
from puzzlekit.widgets import sliders, steer

__getattr__ = lazy.submodules(__name__)

__all__ = [
    "AgentError",
    "Choice",
    "Dice",
    "Game",
    "IllegalAction",
    "OutOfPositions",
    "PuzzlekitError",
    "Replay",
    "Results",
    "State",
    "Table",
    "agents",
    "capstone_game",
    "case",
    "check",
    "check_game",
    "cluster",
    "compare",
    "counting_positions",
    "evaluate",
    "games",
    "hint",
    "make",
    "measured",
    "own_games",
    "pack",
    "play",
    "play_yourself",
    "plot",
    "progress",
    "published",
    "quiz",
    "ready",
    "record",
    "require",
    "scoreboard",
    "search_tree",
    "show",
    "sliders",
    "solution",
    "steer",
    "sweep",
    "track",
    "train",
    "use",
    "validate",
    "variant",
    "watch",
]
