"""The same as `labs`, under `jupyter lab notebooks/` and not the course's own command."""

from benchmarks import labs


def main(only):
    labs.main(only, plain=True)
