"""The room and the learner's side of it, over real connections on loopback."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from pathlib import Path

import pytest
from tornado.netutil import bind_sockets

from spiralkit.course import progress, report
from spiralkit.course.collecting import collect
from spiralkit.course.command import main
from spiralkit.course.lessons import lessons
from spiralkit.course.room import hosting, joining, membership, sender, store, view
from spiralkit.course.room.protocol import LARGEST_MESSAGE, Refusal, read_join_line
from spiralkit.course.room.server import make_server
from spiralkit.exercises.catalogue import exercises, worksheet
from spiralkit.exercises.feedback import as_html
from tests.support.room import ask, member, running_room, stored

QUESTION = worksheet(1).questions[0]


class Hosted:
    """A room in a thread, which can be stopped and started again from its folder."""

    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.start()

    def start(self):
        self.room = store.Room(self.folder, lessons())
        self.room.save_settings()
        sockets = bind_sockets(self.port, "127.0.0.1")
        self.port = sockets[0].getsockname()[1]
        self.line = f"127.0.0.1:{self.port}/{self.room.settings.code}"
        self.stopping = threading.Event()

        async def serve():
            server = make_server(self.room, self.line)
            server.add_sockets(sockets)
            await asyncio.to_thread(self.stopping.wait)
            server.stop()
            await server.close_all_connections()

        self.thread = threading.Thread(target=asyncio.run, args=[serve()])
        self.thread.start()

    def stop(self):
        self.stopping.set()
        self.thread.join()

    def view(self, query=""):
        status, text = ask(self.line, f"/view?{query}", self.room.settings.token)
        assert status == 200
        return text

    def held(self):
        return {each.name: len(each.records) for each in self.room.members.values()}

    def on_disk(self):
        return "".join(path.read_text() for path in self.folder.glob("learners/*"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    monkeypatch.delenv("JUPYTERHUB_SERVICE_PREFIX", raising=False)
    monkeypatch.setattr(sender, "RETRY_SECONDS", 0)


@pytest.fixture
def hosted(tmp_path):
    yield (running := Hosted(tmp_path / "room"))
    running.stop()


@pytest.fixture
def laptop(tmp_path, work_in):
    return sender.Sender(work_in(tmp_path / "laptop"))


@pytest.fixture
def messages(monkeypatch):
    """Every message that the learner's side tries to send."""
    sent, real = [], membership.Membership._ask

    def note(self, method, message):
        sent.append(message)
        return real(self, method, message)

    monkeypatch.setattr(membership.Membership, "_ask", note)
    return sent


def refusal(learner, *lines):
    with pytest.raises(Refusal) as caught:
        learner.send(lines)
    return caught.value.status


def test_nothing_is_sent_before_joining_or_after_leaving(hosted, laptop, messages):
    progress.record("passed", 1, "sigmoid")
    laptop.step()
    assert not messages
    said = joining.join(laptop.folder, hosted.line, "Ana")
    assert "never sent" in said and "leave_room" in said
    laptop.step()
    assert hosted.held() == {"Ana": 1}
    was = membership.load(laptop.folder)
    assert "deleted" in joining.leave(laptop.folder)
    messages.clear()
    progress.record("passed", 1, "neuron")
    laptop.step()
    assert (messages, hosted.held(), hosted.on_disk()) == ([], {}, "")
    assert refusal(was) == 410  # A message that was on its way does not bring them back.


def test_leaving_works_while_the_room_is_down(hosted, laptop):
    joining.join(laptop.folder, hosted.line, "Ana")
    hosted.stop()
    assert "did not answer" in joining.leave(laptop.folder)
    assert membership.load(laptop.folder) is None


def test_only_the_name_and_progress_are_sent(hosted, laptop, messages):
    from spiralkit import check

    def sigmoid(z):
        raise RuntimeError("a private thought")

    joining.join(laptop.folder, hosted.line, "Ana")
    check(sigmoid)
    extra = stored("goal", 1, "x").replace("{", '{"code": "a private thought", ')
    (laptop.folder / progress.STATE / "progress-x").write_text(f"a private thought\n{extra}\n")
    laptop.step()
    assert hosted.held() == {"Ana": 2}
    assert "private" not in json.dumps(messages)
    assert set(messages[-1]) == {"code", "name", "clock", "records"}


def test_a_copy_of_the_folder_is_not_in_the_room(hosted, laptop):
    joining.join(laptop.folder, hosted.line, "Ana")
    assert "as Ana" in joining.reminder(laptop.folder)
    assert [path.name for path in laptop.folder.glob("*/*")] == ["lessons.json"]
    if os.name == "posix":
        secret = [*Path.home().glob(".spiralkit-rooms/*"), *hosted.folder.iterdir()]
        assert [path.stat().st_mode & 0o077 for path in secret] == [0, 0, 0]


def test_an_outage_and_restarts_lose_nothing_and_count_nothing_twice(hosted, laptop, messages):
    joining.join(laptop.folder, hosted.line, "Ana")
    progress.record("mistake", 1, "sigmoid", "sign_flipped")
    laptop.step()
    before = hosted.view()
    hosted.stop()
    for number in range(1000):  # More than one message can hold.
        progress.record("goal", 1, f"goal {number}")
    laptop.step()
    messages.clear()
    laptop.step()
    assert [each["records"] for each in messages] == [[]]  # None until the room answers.
    hosted.start()
    assert hosted.view() == before
    for each in (laptop, sender.Sender(laptop.folder)):
        for _ in range(7):
            each.step()
        assert hosted.held() == {"Ana": 1001}
    assert hosted.on_disk().count('"kind"') == 1001


def test_what_a_power_cut_took_from_the_room_is_sent_again(hosted, laptop):
    joining.join(laptop.folder, hosted.line, "Ana")
    progress.record("passed", 1, "sigmoid")
    laptop.step()
    hosted.stop()
    [path] = hosted.folder.glob("learners/*")
    path.write_bytes(path.read_bytes()[:-20])
    hosted.start()
    progress.record("passed", 1, "neuron")
    laptop.step()
    laptop.step()
    assert hosted.held() == {"Ana": 2}


def test_sending_goes_on_after_the_progress_files_are_deleted(hosted, laptop):
    joining.join(laptop.folder, hosted.line, "Ana")
    for name in ("sigmoid", "neuron"):
        progress.record("passed", 1, name)
        laptop.step()
        progress.files(laptop.folder)[0].unlink()
        laptop.step()
    assert hosted.held() == {"Ana": 2}


def test_joining_another_room_leaves_the_first(hosted, laptop, tmp_path):
    other = Hosted(tmp_path / "other")
    try:
        for room in (other, hosted):
            joining.join(laptop.folder, room.line, "Ana")
        assert (other.held(), hosted.held()) == ({}, {"Ana": 0})
    finally:
        other.stop()
    assert main(["leave", str(laptop.folder)]) == 0
    assert hosted.held() == {}


def test_joining_a_room_that_is_down_takes_effect_later(hosted, laptop):
    hosted.stop()
    assert "not answering" in joining.join(laptop.folder, hosted.line, "Ana")
    progress.record("passed", 1, "sigmoid")
    hosted.start()
    laptop.step()
    assert hosted.held() == {"Ana": 1}


def test_a_check_does_not_wait_for_a_room_that_hangs(laptop, monkeypatch):
    monkeypatch.setattr(membership, "TIMEOUT_SECONDS", 60)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        line = f"127.0.0.1:{silent.getsockname()[1]}/AAAA-AAAA"
        membership.save(laptop.folder, member(line, "Ana"))
        (sending := threading.Thread(target=laptop.step)).start()
        with silent.accept()[0]:
            assert progress.record("passed", 1, "sigmoid") == ""
            assert sending.is_alive()
    sending.join()


def test_a_cell_joins_and_later_kernels_carry_on(hosted, laptop):
    def run(*cells):
        script = "from IPython import InteractiveShell as S\n"
        script += f"for cell in {cells!r}: S.instance().run_cell(cell).raise_error()"
        return subprocess.check_output([sys.executable, "-c", script], text=True)

    wrong = "def sigmoid(z)"
    said = run("import spiralkit as sk", f"sk.join_room({hosted.line.lower()!r}, 'Ana')")
    assert "You have joined" in said
    with pytest.raises(subprocess.CalledProcessError):
        run("import spiralkit as sk", wrong)
    assert hosted.held() == {"Ana": 1}
    assert "syntax error" in hosted.view()


def test_joining_needs_the_code_and_the_page_needs_the_token(hosted, laptop):
    with pytest.raises(ValueError, match="not this room's code"):
        joining.join(laptop.folder, hosted.line[:-4] + "0000", "Ana")
    assert (membership.load(laptop.folder), hosted.held()) == (None, {})
    (ana := member(hosted.line, "Ana")).send()
    [identity] = hosted.room.members
    for method, path in [("GET", "/"), ("GET", "/view"), ("DELETE", f"/learners/{identity}")]:
        for token in ("", ana.code, ana.key, "é"):
            status, text = ask(hosted.line, f"{path}?token={token.encode().hex()}", token, method)
            assert status == 403 and "Ana" not in text
    assert hosted.held() == {"Ana": 0}


def test_one_learner_cannot_write_as_another(hosted):
    (ana := member(hosted.line, "Ana B")).send()
    (ben := member(hosted.line, "Ben")).send()
    [identity, _] = hosted.room.members
    for name in ("Ana B", " ana  b", "ＡＮＡB", "An\u200da B"):
        for other in (member(hosted.line, name), replace(ben, name=name)):
            assert refusal(other, stored("passed", 1, "sigmoid")) == 409
    assert refusal(replace(ana, key=identity)) == 409
    replace(ana, key=identity).withdraw()
    assert hosted.held() == {"Ana B": 0, "Ben": 0}


def test_joining_again_renames_and_works_after_a_removal(hosted, laptop, capsys):
    for name in ("Ana", "Ana", "Anna"):
        joining.join(laptop.folder, hosted.line, name)
        assert hosted.held() == {name: 0}
    for _ in range(2):
        [identity] = hosted.room.members
        ask(hosted.line, f"/learners/{identity}", hosted.room.settings.token, "DELETE")
        assert hosted.held() == {}
        joining.join(laptop.folder, hosted.line, "Ana")
    hosted.room.remove(*hosted.room.members)
    laptop.step()
    assert "You were removed" in capsys.readouterr().err
    assert membership.load(laptop.folder) is None


@pytest.mark.parametrize("name", ["", " ", "\u200d", "x" * 41, "a\x1b[2J", "a\u202eb", "\ud800"])
def test_a_name_that_cannot_be_shown_is_refused(hosted, name):
    assert refusal(member(hosted.line, name)) == 400


@pytest.mark.parametrize("line", ["", "host/ACDE-FGHJ", "host:99999/ACDE-FGHJ", "host:80/ACD", 7])
def test_a_bad_join_line_gets_an_example(line):
    with pytest.raises(ValueError, match="One looks like"):
        read_join_line(line)


def test_oversized_malformed_and_over_frequent_messages_are_refused(hosted, monkeypatch):
    ana = member(hosted.line, "Ana")
    promised = {"Content-Length": str(LARGEST_MESSAGE + 1)}  # The refusal does not wait for it.
    assert ask(hosted.line, "/progress", ana.key, "POST", **promised)[0] == 413
    good = {"code": ana.code, "name": "Ana", "clock": 1.0, "records": []}
    changes = [{"clock": float("nan")}, {"records": [1]}, {"records": ["{}"]}, {"name": None}]
    for body in [b"\xff", "[" * 50_000, *(json.dumps(good | each) for each in changes)]:
        assert ask(hosted.line, "/progress", ana.key, "POST", body)[0] == 400
    assert hosted.held() == {}

    monkeypatch.setattr(store, "LARGEST_FILE", 500)
    assert refusal(ana, stored("goal", 1, "x" * 500)) == 413
    monkeypatch.setattr("spiralkit.course.room.server.MESSAGES_A_SECOND", 0)
    with pytest.raises(OSError, match="Too many"):  # An OSError, so the sender tries again.
        for _ in range(25):
            ana.send()
    assert member(hosted.line, "Ben").send() == 0
    monkeypatch.setattr(store, "MOST_LEARNERS", 2)
    assert refusal(member(hosted.line, "Cy")) == 403


def test_the_view_shows_who_is_stuck_and_for_how_long_whatever_their_clock(hosted):
    ana, slow = member(hosted.line, "Ana"), 7200
    lines = [stored("mistake", 1, "sigmoid", "sign_flipped", ago=slow + ago) for ago in (430, 5)]
    message = {"code": ana.code, "name": "Ana", "clock": time.time() - slow, "records": lines}
    ask(hosted.line, "/progress", ana.key, "POST", json.dumps(message))
    assert "<bdi>Ana</bdi><time>7 min</time>" in hosted.view()
    assert as_html(exercises()["sigmoid"].mistakes[0].diagnosis) in hosted.view()
    assert "Ana" not in hosted.view("names=hidden")
    assert "No mistakes yet" in hosted.view("lesson=2")
    ana.send([stored("passed", 1, "sigmoid")])
    assert "Nobody is stuck" in hosted.view()


def test_the_view_counts_first_answers_and_shows_only_the_courses_words(hosted):
    wrong, right = QUESTION.wrong[0][0], QUESTION.right[0]
    for name in ("Ana", "Ben"):
        member(hosted.line, name).send(
            [
                stored("quiz", 1, QUESTION.name, "right", right),
                stored("quiz", 1, QUESTION.name, "wrong", wrong, ago=5),
            ]
        )
    made_up = [("quiz", 1, QUESTION.name, "wrong", "graffiti"), ("quiz", 1, "graffiti", "right")]
    made_up += [("mistake", 1, "graffiti", "wrong_sign"), ("mistake", 1, "sigmoid", "graffiti")]
    member(hosted.line, "Cy").send([stored(*each) for each in made_up])
    counts = {text: n for n, text in re.findall(r"<b>(\d+)</b><span>(.*?)</span>", hosted.view())}
    assert (counts[wrong], counts[right]) == ("2", "0")
    assert "graffiti" not in hosted.view()


def test_durations():
    said = [view.duration(seconds) for seconds in (-5, 59, 60, 7199, 7200, 3 * 86400)]
    assert said == ["<1 min", "<1 min", "1 min", "119 min", "2 h", "3 days"]


def test_the_report_reads_a_rooms_folder(hosted):
    member(hosted.line, "Ana").send([stored("mistake", 1, "sigmoid", "sign_flipped")])
    [row] = report.tabulate(*collect([str(hosted.folder)]))[0].rows
    assert (row[0], row[-1]) == ("Ana", "sigmoid")


def test_the_command_keeps_its_join_line_and_its_learners_when_killed(tmp_path, capsys):
    with running_room(tmp_path / "room", "--port=0") as first:
        member(first.line, "Ana").send([stored("passed", 1, "sigmoid")])
        assert main(["room", str(tmp_path / "room"), "--ip=127.0.0.1"]) == 1
        assert "cannot listen" in capsys.readouterr().err
    with running_room(tmp_path / "room") as second:
        assert (second.line, second.page) == (first.line, first.page)
        assert "Learners so far: 1" in second.said


def test_on_a_hub_the_room_stays_off_the_network(monkeypatch):
    monkeypatch.setenv("JUPYTERHUB_SERVICE_PREFIX", "/user/ana/")
    assert hosting.usual_ip() == "127.0.0.1"
