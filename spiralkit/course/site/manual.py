"""The README and the manual as pages, and the links between all of the site's pages."""

import posixpath
import re
import shutil
from collections.abc import Collection
from html import escape
from pathlib import Path

from spiralkit.course.building import listings
from spiralkit.course.lesson_folder import PACKAGE, ROOT, Lesson
from spiralkit.course.lessons import chosen, current

# Code comes first, so that what looks like a link inside it is passed over.
CODE_OR_LINK = re.compile(
    r"```.*?```|`[^`\n]*`|(!?)\[([^\[\]]*)\]\((?![a-z]+:)([^)#\s]*)(#[^)\s]*)?\)", re.DOTALL
)
SET_UP = """\
## Set up

[Install spiralkit](install.md), get the course's zip from your instructor, and start with:

```sh
sh spiralkit.sh --course path/to/the.zip
```

On Windows, begin with `.\\spiralkit.cmd` in place of `sh spiralkit.sh`.
"""


def manual_pages(course: list[Lesson], repository: str) -> dict[str, str]:
    """The text of each page by its path, in the order in which the README lists them."""
    pages = listings.pages(course)
    readme = pages["README.md"]
    manual = readme.rpartition("\n## ")[2] + readme
    names = sorted(f"docs/{path.name}" for path in ROOT.glob("docs/*.md"))
    names.sort(key=lambda name: (manual + name).index(name))
    texts = {name: pages.get(name) or (ROOT / name).read_text("utf-8") for name in names}
    heading, introduction, rest = readme.split("\n\n", 2)
    welcome = f'<a href="notebooks/{course[0].path.stem}.html"><b>Start reading</b></a>. '
    welcome += "Here each lab is a recording. To work the labs yourself, set up the course as below"
    welcome += f', from <a href="{escape(repository)}">its repository</a>.' if repository else "."
    offer = f'<p class="sk-offer">{welcome}</p>'
    if chosen():  # The README describes the standard course.
        front = [f"# {current().title}", offer, listings.table(course), SET_UP]
        return {"index.md": "\n\n".join(front), "install.md": readme} | texts
    return {"index.md": "\n\n".join([heading, introduction, offer, rest])} | texts


def contents(course: list[Lesson], manual: Collection[str]) -> str:
    """The navigation, as hidden tables of contents for the front page."""
    groups = {
        "The course": [f"notebooks/{each.path.name}" for each in course if each.part == 1],
        "Part two": [f"notebooks/{each.path.name}" for each in course if each.part == 2],
        "The manual": [name for name in manual if name != "index.md"],
    }
    return "".join(
        "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", "", *names, "```", ""])
        for caption, names in groups.items()
        if names
    )


def relink(text: str, page: str, pages: Collection[str], source: Path) -> str:
    """Make each link on a page lead somewhere in the site.

    A picture is copied into `source`, and code gets a page there. A link to what the site lacks,
    such as a lesson that this course leaves out, becomes plain text.
    """
    here = posixpath.dirname(page) or "."

    def link(match: re.Match[str]) -> str:
        picture, words, address, anchor = match.groups(default="")
        if match[2] is None:
            return match[0]
        target = posixpath.normpath(posixpath.join(here, address)) if address else page
        if target == "README.md":
            target = "install.md" if "install.md" in pages else "index.md"
        if target not in pages:
            path = (PACKAGE.parent if target.startswith("spiralkit/") else ROOT) / target
            if picture and (source / target).is_file():  # It is one of the course's images.
                return match[0]
            if target.startswith(("..", "/", "notebooks/")) or not path.exists():
                return words
            if not picture:
                target, anchor = f"source/{target.replace('/', '-').lstrip('.')}.md", ""
            (source / target).parent.mkdir(parents=True, exist_ok=True)
            if picture:
                shutil.copyfile(path, source / target)
            else:
                (source / target).write_text(_listing(path), "utf-8")
        return f"{picture}[{words}]({posixpath.relpath(target, here)}{anchor.lower()})"

    return CODE_OR_LINK.sub(link, text)


def _listing(path: Path) -> str:
    """A page that shows a file, or the Python in a folder."""
    parts = [f"---\norphan: true\n---\n\n# {path.name}"]
    for file in sorted(path.glob("*.py")) if path.is_dir() else [path]:
        language = "python" if file.suffix == ".py" else "text"
        parts += [f"## `{file.name}`"] * path.is_dir()
        parts.append(f"`````{language}\n{file.read_text('utf-8')}\n`````")
    return "\n\n".join(parts)
