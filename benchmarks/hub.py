"""A class on a real JupyterHub, in the capstone: all click Train once a second, and then all Play.

    python -m benchmarks.hub --learners 30 --seconds 60 [--beside PYTHON]

Run it as root on Linux, in an environment set up as docs/hub.md says. It makes a system account
for each learner, and removes them all afterwards.
"""

import argparse
import os
import secrets
import signal
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import psutil
import requests

from benchmarks.learner import Learner

CONFIGURATION = Path(__file__).resolve().parents[1] / "docs/jupyterhub_config.py"
CLICK_MS, PAUSE_MS, LARGEST_MB = 250, 300, 200
PAUSES = 4


def add_account(stack: ExitStack, name: str, home: Path, groups: str) -> str:
    """Make a system account that goes when `stack` closes, and return its password."""
    options = ["--create-home", "--home-dir", str(home), "--shell", "/usr/sbin/nologin"]
    subprocess.run(
        ["useradd", *options, "--key", "HOME_MODE=0700", "--groups", groups, name], check=True
    )
    stack.callback(subprocess.run, ["userdel", "--force", name])
    password = secrets.token_urlsafe()
    subprocess.run(["chpasswd"], input=f"{name}:{password}", text=True, check=True)
    return password


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


def start_hub(
    stack: ExitStack, python: str, address: str, group: str, scratch: Path
) -> psutil.Process:
    """The documented configuration, changed only so that it cannot meet a hub already in use."""
    command = [
        *(python, "-m", "jupyterhub", f"--config={CONFIGURATION}"),
        f"--JupyterHub.bind_url={address}",
        f"--JupyterHub.hub_bind_url={free_address()}",
        f"--ConfigurableHTTPProxy.api_url={free_address()}",
        f"--PAMAuthenticator.allowed_groups={group}",
    ]
    with tempfile.NamedTemporaryFile(suffix="-hub.log", delete=False) as log:
        print(f"The hub's log is in {log.name}", flush=True)
        hub = psutil.Popen(command, cwd=scratch, stdout=log, stderr=log, start_new_session=True)
    stack.callback(stop, hub)
    while hub.poll() is None:
        with suppress(requests.ConnectionError):
            if requests.get(f"{address}/hub/health", proxies={"http": ""}).ok:
                return hub
        time.sleep(0.5)
    raise SystemExit("The hub did not start. Its log says why.")


def stop(hub: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        family = [hub, *hub.children(recursive=True)]
        hub.terminate()
        for straggler in psutil.wait_procs(family, timeout=60)[1]:
            with suppress(psutil.NoSuchProcess):
                straggler.kill()


def run_class(learners: list[Learner], seconds: int, arriving: int) -> list[str]:
    """They arrive so many at a time, click Train, each at their own moment, and then all Play."""
    began, rng = time.monotonic(), np.random.default_rng(0)
    with ThreadPoolExecutor(arriving) as pool:
        list(pool.map(Learner.open_capstone, learners))
    with ThreadPoolExecutor(len(learners)) as pool:
        took = time.monotonic() - began
        print(f"All logged in, with the capstone run, in {took:.0f} s", flush=True)
        firsts = time.monotonic() + 1 + rng.random(len(learners))
        jobs = [pool.submit(who.click_train, at, seconds) for who, at in zip(learners, firsts)]
        wait(jobs)
        # Each also pauses a few times, and plays on at once, while the others are playing.
        pauses = np.sort(rng.uniform(1, seconds - 1, (len(learners), PAUSES)))
        jobs += [pool.submit(who.play, seconds, list(at)) for who, at in zip(learners, pauses)]
    crashes = [repr(job.exception()) for job in jobs if job.exception()]
    return crashes + [error for learner in learners for error in learner.errors]


def spread(name: str, waits: list[float]) -> float:
    """Print how long some waits were, and return their 95th percentile in milliseconds."""
    median, high, worst = 1000 * np.percentile(waits or [np.inf], [50, 95, 100], method="higher")
    print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f}, worst {worst:.0f}")
    return high


def summarise(
    learners: list[Learner], errors: list[str], hub: psutil.Process, seconds: int
) -> bool:
    """Print the figures, and return whether they meet the targets."""
    family = [hub, *hub.children(recursive=True)]
    kernels = [each for each in family if "ipykernel_launcher" in each.cmdline()]
    largest = max(kernel.memory_info().rss for kernel in kernels) / 1e6
    # Proportional set size counts a shared library once over all the processes that use it.
    total = sum(each.memory_full_info().pss for each in family) / 1e6
    print(f"{len(learners)} learners, {len(kernels)} kernels, {os.cpu_count()} cores")
    print(f"Errors: {len(errors)}", *sorted(set(errors)), sep="\n")
    click = spread("Train to picture", [each for who in learners for each in who.waits])
    rates = [who.frames / seconds for who in learners]
    print(f"All playing: {np.mean(rates):.1f} frames a second each, and at least {min(rates):.1f}")
    pause = spread("Pause", [each for who in learners for each in who.pauses])
    print(f"Memory: largest kernel {largest:.0f} MB; hub, servers and kernels {total:.0f} MB")
    return not errors and click <= CLICK_MS and pause <= PAUSE_MS and largest < LARGEST_MB


def hold_class(python: str, count: int, seconds: int, arriving: int) -> bool:
    """Run a hub in the environment of this Python, and return whether it met the targets."""
    print(f"\n{python}", flush=True)
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        scratch.chmod(0o711)
        address, group = free_address(), f"spiralkit-{secrets.token_hex(3)}"
        subprocess.run(["groupadd", group], check=True)
        stack.callback(subprocess.run, ["groupdel", group])
        names = [f"{group}-{number}" for number in range(count + 1)]
        outsider, *learners = (
            Learner(address, name, add_account(stack, name, scratch / name, group * (number > 0)))
            for number, name in enumerate(names)
        )
        hub = start_hub(stack, python, address, group, scratch)
        if outsider.log_in() or Learner(address, learners[0].name, "wrong").log_in():
            raise SystemExit("The hub let in someone whom it should have refused.")
        print("Refused: a wrong password, and an account outside the group", flush=True)
        return summarise(learners, run_class(learners, seconds, arriving), hub, seconds)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    parser.add_argument(
        "--seconds", type=int, default=60, help="how long they click, and then play"
    )
    parser.add_argument("--beside", metavar="PYTHON", help="first measure the version in this one")
    options = parser.parse_args()
    if options.learners < 1 or options.seconds < 3:
        parser.error("--learners must be at least 1, and --seconds at least 3")
    if os.geteuid() != 0:
        parser.error("run this as root: it makes system accounts, and the hub logs in to them")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the accounts still go.
    if options.beside:  # Some of version 0.1's kernels die if they all start at once.
        hold_class(options.beside, options.learners, options.seconds, arriving=2)
    met = hold_class(sys.executable, options.learners, options.seconds, arriving=options.learners)
    targets = f"no errors, Train {CLICK_MS} ms, Pause {PAUSE_MS} ms, {LARGEST_MB} MB"
    print(f"Targets ({targets}):", "met" if met else "MISSED")
    return 0 if met else 1


if __name__ == "__main__":
    raise SystemExit(main())
