import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]


def test_conda_asks_for_the_same_floors_as_pip():
    """Otherwise pip could replace conda's builds with its own."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    conda = yaml.safe_load((ROOT / "environment.yml").read_bytes())["dependencies"]
    listed = {each.replace("matplotlib-base", "matplotlib") for each in conda if ">=" in each}
    assert len(listed) > 5
    asked = project["dependencies"] + project["optional-dependencies"]["test"]
    assert listed <= {f"python{project['requires-python']}", *asked}
