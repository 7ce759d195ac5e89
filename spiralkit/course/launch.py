"""Open JupyterLab on a learner's folder, on their own computer or under JupyterHub."""

import os

from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from traitlets.config.loader import KVArgParseConfigLoader

from spiralkit.course import environment, folder, lessons
from spiralkit.course.own.installing import prepare
from spiralkit.course.room import joining
from spiralkit.course.server import HubServer, LocalServer


def start(
    arguments: list[str], course: str | None, join_line: str | None, name: str | None
) -> None:
    """Run JupyterLab in this process, so in this environment. `arguments`: a folder and flags."""
    # Only JupyterLab's own parser knows whether the word after a flag belongs to it.
    server = ServerApp()
    server.aliases = server.aliases | LabApp.aliases
    flags, aliases = server.flatten_flags()
    parser = KVArgParseConfigLoader(arguments, aliases=aliases, flags=flags)
    chosen, named = parser.load_config(), parser.extra_args
    if len(named) > 1:
        raise ValueError(f"Name one folder, not {named}. A name with spaces needs quotes.")
    root = folder.usual(*named)
    for line in prepare(root, course):
        print(line, flush=True)
    if join_line is not None:
        print(joining.join(root, join_line, name or joining.ask_name()), flush=True)
    elif reminder := joining.reminder(root):
        print(reminder, flush=True)

    environment.set_variables()
    os.environ.pop("JUPYTER_TOKEN_FILE", None)  # An empty one would let anyone in.
    options = [word for word in arguments if word not in named]
    if "root_dir" not in chosen.ServerApp:
        options.append(f"--ServerApp.root_dir={root}")
    LocalServer.first_page = lessons.first_notebook(root)
    LabApp.serverapp_class = LocalServer
    LabApp.launch_instance(options)


def start_for_hub() -> None:
    """Run one learner's server for JupyterHub. This is their process, with only their rights."""
    from jupyterhub.singleuser.extension import JupyterHubSingleUser

    environment.set_variables()
    JupyterHubSingleUser.serverapp_class = HubServer
    JupyterHubSingleUser.launch_instance()


if __name__ == "__main__":
    start_for_hub()
