from evaluator.rehearsal.runner import launch
from evaluator.track import ENTRY_POINT_GROUP


def test_the_track_must_be_named_where_the_contest_has_its_own(hosted, tmp_path, monkeypatch):
    installed = tmp_path / "maze-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text("Name: maze\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{ENTRY_POINT_GROUP}]\nmaze = maze_track:Maze\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    hosted.runner.launch = launch
    for job in (hosted.step("open"), hosted.admin("open")):
        assert job.status == 2
        assert "--track maze or platonik" in job.log
    assert hosted.step("open", "--track", "platonik").status == 0
