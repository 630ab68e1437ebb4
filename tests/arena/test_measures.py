"""Games are ranked by their headline, which need not be the score."""

import pytest

import puzzlekit as pk
from puzzlekit.core.settings import parse_spec
from puzzlekit.studies import figures

LOW = pk.make("tetris", height=6)
RIVALS = {"bcts": "bcts", "study": "study"}


@pytest.mark.parametrize(
    ("game", "headline"),
    [
        (pk.make("2048"), "score"),
        (LOW, "lines"),
        (pk.make("drop7"), "level"),
        (pk.make("drop7", rules="stanford"), "moves"),
    ],
)
def test_a_comparison_and_the_scoreboard_go_by_the_headline(game, headline):
    comparison = pk.compare(game, {"one": "random", "other": "random"}, games=5, jobs=1)
    results = comparison.results["one"]
    mean = results.table[headline].mean()
    assert f"mean {headline}" in repr(comparison)
    assert comparison.table.loc["one", "mean"] == results.mean_of(headline).value == mean

    pk.record("<mine>", results)
    above, _, row = repr(pk.scoreboard()).partition("<mine>")
    assert above.rpartition("whose")[2].split()[:2] == ["mean", headline]
    assert float(row.split()[2].replace(",", "")) == pytest.approx(mean, rel=0.01)


@pytest.mark.parametrize("measure", ["score", "moves", "lines", "cut_off"])
def test_any_column_can_be_compared(measure):
    comparison = pk.compare(LOW, RIVALS, games=20, measure=measure, max_moves=60)
    ours, theirs = (results.table[measure].mean() for results in comparison.results.values())
    assert ours > theirs
    assert comparison.difference("bcts", "study").value == pytest.approx(ours - theirs)
    assert comparison.table["mean"].tolist() == pytest.approx([ours, theirs])
    assert f"mean {measure}" in repr(comparison)
    assert comparison.plot()._repr_png_()
    assert comparison.results["bcts"].plot(measure)._repr_png_()


@pytest.mark.parametrize("measure", ["line", "level", 3, ["lines"]])
def test_an_unknown_measure_is_refused_before_any_game(measure):
    with pytest.raises(pk.PuzzlekitError, match="score, moves, cut_off, lines"):
        pk.compare(LOW, {"never": lambda *_: pytest.fail("It played.")}, measure=measure)
    with pytest.raises(pk.PuzzlekitError, match="score, moves, cut_off, lines"):
        pk.evaluate(LOW, "study", 2).mean_of(measure)


@pytest.mark.parametrize("kind", ["published", "measured"])
def test_each_figure_on_the_scoreboard_is_of_its_games_headline(kind):
    for file in figures.games_with_figures(kind):
        stored = figures.stored(kind, file)
        for row in map(stored["rows"].get, stored["scoreboard"]):
            name, options = parse_spec(row.get("game", file))
            assert row.get("measure", "score") == pk.make(name, **options).headline, row
