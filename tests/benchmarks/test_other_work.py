"""The benchmarks of connectors and screens time real work."""

import shutil

import pytest

from benchmarks import files, screens
from tests.connectors.reading import read


@pytest.mark.parametrize("kind", files.KINDS)
def test_a_made_up_file_is_read_whole(kind, tmp_path):
    if kind == "git" and not shutil.which("git"):
        pytest.skip("git is not installed.")
    files.KINDS[kind].write(path := tmp_path / "made-up", 60)
    files.KINDS[kind].parse(path)
    records, failures = read(path)
    assert not failures
    assert max(len(records.posts), len(records.accounts)) >= 30


@pytest.mark.drill
def test_every_screen_gives_its_answer(scored_url, capsys):
    screens.main(scored_url)
    assert "erase me" in capsys.readouterr().out
