"""The real command, a real JupyterLab and a real kernel. `.ci/wheel` runs this file alone too."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests
from jupyter_client import BlockingKernelClient
from requests.adapters import HTTPAdapter, Retry

from spiralkit.course import folder, progress
from spiralkit.course.command import main
from spiralkit.course.lesson_folder import NOTEBOOKS
from spiralkit.course.lessons import lessons
from spiralkit.course.solutions import solved

OWN_CONFIGURATION = {
    "ServerApp": {"preferred_dir": "/no/such/place", "token": "", "ip": "localhost"},
    "NotebookApp": {"token": "", "base_url": "/elsewhere/"},
    "IdentityProvider": {"token": ""},
    "PasswordIdentityProvider": {"hashed_password": "sha1:00:00"},
}
IN_THE_KERNEL = """
import os, sys
os.chdir(os.path.expanduser("~"))
import numpy, threadpoolctl
from spiralkit.course import progress
progress.record("passed", 1, sys.prefix)
threads = [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
progress.record("goal", max(threads, default=1), "threads")
"""


def test_start_opens_the_course_privately_with_this_python(tmp_path):
    folder, runtime = tmp_path / "Zoë's cours 1", tmp_path / "runtime"
    (folder / "week 1").mkdir(parents=True)
    # Another environment's kernel, registered for this user, must not be the one that runs.
    foreign = tmp_path / "data/kernels/python3"
    foreign.mkdir(parents=True)
    (foreign / "kernel.json").write_text('{"argv": ["absent"], "display_name": "Other"}')
    for name in ("jupyter", "jupyter_server", "jupyter_lab", "jupyter_notebook"):
        (tmp_path / "config").mkdir(exist_ok=True)
        (tmp_path / f"config/{name}_config.json").write_text(json.dumps(OWN_CONFIGURATION))
    (tmp_path / "no token").touch()
    variables = os.environ | {
        "JUPYTER_TOKEN_FILE": str(tmp_path / "no token"),
        "SPIRALKIT_PROGRESS": "on",
        "OPENBLAS_NUM_THREADS": "2",
        "JUPYTER_PREFER_ENV_PATH": "0",
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTER_DATA_DIR": str(tmp_path / "data"),
        "JUPYTER_CONFIG_DIR": str(tmp_path / "config"),
    }
    command = [sys.executable, "-m", "spiralkit", "--no-browser", folder, "--port", "0"]
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, errors="replace"
    ) as server:
        try:
            printed = (
                re.search(r"(http://\S+?)(/\S*)\?token=(\w+)", line) for line in server.stdout
            )
            address, page, token = next(filter(None, printed)).groups()
            assert address.startswith("http://127.0.0.1:")
            assert page == "/lab/tree/00_start_here.ipynb"
            visit(address, token, folder, runtime)
            requests.post(f"{address}/api/shutdown?token={token}").raise_for_status()
            server.wait(60)
        finally:
            server.terminate()
    so_far = progress.read(folder)
    assert so_far.passed == {(1, sys.prefix)}
    assert so_far.goals == {(1, "threads")}


def visit(address, token, folder, runtime):
    browser = requests.Session()
    # The server prints its address a moment before it listens.
    browser.mount(address, HTTPAdapter(max_retries=Retry(connect=8, backoff_factor=0.1)))
    assert browser.get(f"{address}/api/contents").status_code == 403
    browser.headers["Authorization"] = f"token {token}"
    html = browser.get(f"{address}/lab").text
    page = json.loads(re.search(r'id="jupyter-config-data"[^>]*>(.*?)</script>', html, re.S)[1])
    assert page["news"] == {"disabled": True}
    assert "@jupyterlab/apputils-extension:announcements" in page["disabledExtensions"]
    assert page["extensionManager"]["can_install"] is False

    # Only the course's contents manager would take the widget view out of this save.
    path = f"{address}/api/contents/{lessons()[-1].path.name}"
    notebook = browser.get(path).json()["content"]
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "gone"}, "text/html": "lab"}
    cell = next(cell for cell in notebook["cells"] if cell["cell_type"] == "code")
    cell["outputs"] = [{"output_type": "display_data", "data": view, "metadata": {}}]
    browser.put(path, json={"type": "notebook", "content": notebook}).raise_for_status()
    assert b"widget-view" not in (folder / lessons()[-1].path.name).read_bytes()

    kernel = browser.post(f"{address}/api/kernels", json={"path": "week 1"}).json()
    client = BlockingKernelClient()
    client.load_connection_file(str(runtime / f"kernel-{kernel['id']}.json"))
    client.start_channels(iopub=False, hb=False, stdin=False, control=False)
    reply = client.execute(IN_THE_KERNEL, reply=True, timeout=120)
    client.stop_channels()
    assert reply["content"]["status"] == "ok"


def test_init_reset_and_solutions_on_the_real_course(tmp_path, monkeypatch):
    lesson = lessons()[-1]
    monkeypatch.chdir(tmp_path)
    assert main(["init"]) == 0
    mine = tmp_path / "my-spiralkit" / lesson.path.name
    mine.write_bytes(b"my work")
    assert main(["reset", str(lesson.number)]) == 0
    assert mine.read_bytes() == lesson.path.read_bytes()
    assert [path.read_bytes() for path in mine.parent.glob("backups/*")] == [b"my work"]

    assert main(["solutions", "answers"]) == 0
    assert len(list(Path("answers").glob("*.ipynb"))) == len(list(NOTEBOOKS.glob("*.ipynb")))
    written = json.loads(Path("answers", lesson.path.name).read_bytes())["cells"]
    sources = ["".join(cell["source"]) for cell in written]
    assert sources == [cell.source for cell in solved(lesson.path).cells]


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["start", "my", "course"], "A name with spaces needs quotes"),
        (["init", __file__], "is a file"),
        (["reset", "99"], "There is no lesson '99'"),
    ],
)
def test_bad_arguments_are_explained(words, complaint, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(words) == 1
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_starting_somewhere_else_returns_to_the_same_work(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "LAST_FOLDER", tmp_path / "note")
    monkeypatch.chdir(tmp_path)
    first = folder.usual()
    assert first == tmp_path / "my-spiralkit"
    assert main(["init"]) == 0
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    assert folder.usual() == first
    first.rename(tmp_path / "moved")
    assert folder.usual() == tmp_path / "elsewhere/my-spiralkit"
