"""A website for a course of one small lesson. `.ci/site` builds and checks the whole of ours."""

import re
import sys
from itertools import count
from pathlib import Path
from tempfile import mkdtemp

import nbformat
import pytest
from PIL import Image, ImageSequence

import spiralkit as sk
from spiralkit.course.building.cells import from_source
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import read
from spiralkit.course.site import recorded
from spiralkit.course.site.demonstration import demonstrate
from spiralkit.course.site.writing import WRITTEN, write_site
from spiralkit.exercises.catalogue import find, worksheet
from tests.support.links import faults

TEXT = """---
notebook: 40_waves
part: 2
---

# 40 · Waves

The slope of $w^2$ is in [a lesson that this course lacks](03_loss_and_gradient_descent.ipynb).

```python
import spiralkit as sk
```

```python
# exercise: momentum_step
```

```python
sk.labs.step_size()
```

<details><summary>Why</summary>

It is *rounding*.

</details>

```python
sk.quiz(12)
```
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """Built over an earlier site, to which its owner has added a file."""
    lesson, site = tmp_path_factory.mktemp("waves"), tmp_path_factory.mktemp("my site")
    (lesson / "lesson.md").write_text(TEXT, "utf-8")
    for name in ("old.html", "CNAME"):
        (site / name).touch()
    (site / WRITTEN).write_text("old.html")
    write_site(site, [read(lesson, lesson)])
    return site


def test_no_link_is_dead_and_nothing_loads_from_another_host(site):
    assert faults(site) == []
    front = (site / "index.html").read_text("utf-8")
    assert 'href="notebooks/40_waves.html"' in front and 'href="docs/reference.html"' in front
    assert "rounding" in (site / "notebooks/40_waves.html").read_text("utf-8")
    assert "notebooks/40_waves" in (site / "searchindex.js").read_text("utf-8")


def test_the_link_check_finds_each_kind_of_fault(tmp_path):
    (tmp_path / "index.html").write_text(
        '<a id="here" href="#here"></a><a href="https://example.org">fine</a><a href="#there"></a>'
        '<img src="gone.png"><script src="//example.org/a.js"></script>'
    )
    assert [fault.split()[-1] for fault in faults(tmp_path)] == [
        "#there",
        "gone.png",
        "//example.org/a.js",
    ]


def test_a_page_unfolds_has_formulas_and_offers_its_notebook(site):
    page = (site / "notebooks/40_waves.html").read_text("utf-8")
    folds = re.findall(r"<details><summary>(.*?)</summary>", page)
    hints = [f"Hint {n + 1}" for n in range(len(find("momentum_step").hints))]
    assert folds[: len(hints) + 2] == [*hints, "One right answer", "Why"]
    assert page.count("✓ Yes.") == len(worksheet(12).questions)
    assert "<em>rounding</em>" in page and "<msup><mi>w</mi><mn>2</mn></msup>" in page
    assert '<a href="40_waves.ipynb" download>' in page
    assert "your code here" in (site / "notebooks/40_waves.ipynb").read_text("utf-8")


def test_a_lab_is_a_recording_that_moves_and_is_narrower_on_a_phone(site):
    wide, narrow = (
        Image.open(site / f"notebooks/recordings/40_waves-1-{layout}-moving.webp")
        for layout in ("wide", "narrow")
    )
    assert len({frame.tobytes() for frame in ImageSequence.Iterator(wide)}) > 5
    assert narrow.width < wide.width


def test_recordings_are_kept_until_what_they_show_may_have_changed(tmp_path, monkeypatch):
    def record(notebook, lesson, folder):
        (folder / "40_waves-1-wide-moving.webp").write_text(str(next(takes)))
        return {}

    def take(text=TEXT):
        (home / "lesson.md").write_text(text, "utf-8")
        lesson = read(home, tmp_path)
        nbformat.write(from_source(lesson, [lesson]), lesson.path)
        builds.append(Path(mkdtemp(dir=tmp_path)))
        recorded.recorded_outputs(lesson, [lesson], builds[-1], builds[-2])
        return int((builds[-1] / "40_waves-1-wide-moving.webp").read_text())

    monkeypatch.setattr(recorded, "_record", record)
    takes, builds, home = count(1), [tmp_path], tmp_path / "waves"
    home.mkdir()
    assert [take(), take(TEXT.replace("The slope", "A slope")), take()] == [1, 1, 1]
    (home / "_helper.py").touch()
    assert take() == 2
    (tmp_path / "data").mkdir()
    (tmp_path / "data/new.csv").touch()
    assert take() == 3
    (builds[-1] / "40_waves-1-wide-moving.webp").unlink()
    assert take() == 4
    assert take(TEXT.replace("step_size()", "taste()")) == 5


def test_a_lab_that_plays_is_recorded_until_it_has_learnt():
    lab = sk.labs.capstone()
    frames = demonstrate(lab)
    assert frames[0].readouts.split()[:2] == ["Epoch:", "0"] and len(frames) > 10
    assert lab.model.history.train_loss[-1] < lab.model.history.train_loss[0] / 2


def test_a_second_build_removes_only_its_own_files(site):
    assert (site / "CNAME").exists() and not (site / "old.html").exists()


def test_a_folder_with_other_files_is_refused(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["site", str(tmp_path)]) == 1
    assert "has files in it already" in capsys.readouterr().err
    assert (tmp_path / "index.html").read_text() == "mine"


def test_without_its_extra_the_command_names_it(tmp_path, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "myst_nb", None)
    assert main(["site", str(tmp_path)]) == 1
    assert re.search(r"`site` extra.*\n.* install .*furo.*myst-nb", capsys.readouterr().err)
