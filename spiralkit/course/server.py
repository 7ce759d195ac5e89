"""The Jupyter server that the course runs in."""

import logging
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import zmq
from jupyter_core.paths import ENV_CONFIG_PATH
from jupyter_server.extension.config import ExtensionConfigManager
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import to_api_path, url_escape
from tornado.httputil import url_concat
from traitlets import default
from traitlets.config import Config

from spiralkit.course import folder, progress
from spiralkit.course.lessons import first_notebook, originals
from spiralkit.course.live_widgets import Json, LiveWidgetsManager, keep_stills
from spiralkit.course.no_delay import NoDelayConnection
from spiralkit.course.own.installing import prepare
from spiralkit.course.room import hub, sender

TO_BACKUP = ".to-backup.ipynb"  # autosave.js adds this to the path of a notebook that was replaced.


class CourseContentsManager(LiveWidgetsManager):
    """Trusts the course's own notebooks, and backs up a tab whose file has been replaced."""

    def mark_trusted_cells(self, nb: Any, path: str = "") -> None:
        # A signature covers the content, so it vouches only for an exact copy of the original.
        file = Path(self._get_os_path(path))
        original = originals(progress.enclosing(file.parent) or file.parent) / file.name
        if original.is_file():
            self.notary.sign(nbformat.read(original, as_version=4))
        super().mark_trusted_cells(nb, path)

    async def save(self, model: Json, path: str = "") -> Json:
        if not path.endswith(TO_BACKUP):
            return await super().save(model, path)
        keep_stills(model["content"])
        content = nbformat.writes(nbformat.from_dict(model["content"])).encode()
        kept = folder.keep_edits(Path(self._get_os_path(path.removesuffix(TO_BACKUP))), content)
        return await self.get(to_api_path(str(kept), self.root_dir), content=False)


class CourseServer(ServerApp):
    """The course's settings are defaults: a configuration file or a flag overrides them."""

    def course_defaults(self) -> Config:
        config = Config()
        config.ServerApp.kernel_websocket_connection_class = NoDelayConnection
        config.ServerApp.contents_manager_class = CourseContentsManager
        if zmq.has("curve"):
            config.MappingKernelManager.transport_encryption = "auto"
        if (
            os.name == "posix"
        ):  # Jupyter may choose a login shell, which would take us off the PATH.
            config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "sh")]}
        # These three would otherwise call on the internet.
        config.LabApp.news_url = None
        config.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
        config.LabApp.extension_manager = "readonly"
        return config

    def load_config_file(self, suppress_errors: bool = True) -> None:  # type: ignore[override]
        defaults = self.course_defaults()
        defaults.merge(self.config)
        self.update_config(defaults)
        super().load_config_file(suppress_errors)

    def init_webapp(self) -> None:
        super().init_webapp()
        hub.add_routes(self)
        sender.start_in_server(Path(self.root_dir))


class LocalServer(CourseServer):
    """On the learner's own computer, where configuration made for other work is not read."""

    first_page = progress.FIRST_LESSON

    @property
    def config_file_paths(self) -> list[str]:
        return []

    def course_defaults(self) -> Config:
        config = super().course_defaults()
        config.ServerApp.ip = "127.0.0.1"
        config.ServerApp.allow_root = True
        config.LabApp.default_url = f"/lab/tree/{url_escape(self.first_page)}"
        # Routine messages would bury the address to open, and any news of the learner's files.
        config.Application.log_level = "WARN"
        # No proxy needs keeping awake here, and Tornado rejects Jupyter's timeout for the pings.
        config.ServerApp.tornado_settings = {"ws_ping_interval": 0}
        return config

    def find_server_extensions(self) -> None:
        """Load the extensions that are installed in this environment."""
        installed = ExtensionConfigManager(read_config_path=ENV_CONFIG_PATH)
        found = installed.get_jpserver_extensions()
        found.pop("notebook_shim", None)  # Its job is to read the user's older configuration.
        self.jpserver_extensions = found | self.jpserver_extensions

    def start_app(self) -> None:
        self.log.addFilter(_is_news)
        self.identity_provider.token_generated = False  # Or Jupyter prints three more addresses.
        token = self.identity_provider.token
        page = self.connection_url + self.default_url.removeprefix(self.base_url)
        print(
            f"Your lessons are in {self.root_dir}\n"
            "If no browser opens, copy this address into one:\n\n"
            f"    {url_concat(page, {'token': token} if token else {})}\n\n"
            "Leave this window open while you work. To stop, press Ctrl+C twice.",
            flush=True,
        )
        super().start_app()


class HubServer(CourseServer):
    """One learner's server under JupyterHub, whose administrator has the last word."""

    @default("root_dir")
    def _default_root_dir(self) -> str:
        return str(Path.home() / folder.DEFAULT)

    def course_defaults(self) -> Config:
        config = super().course_defaults()
        # Jupyter picks a kernel's TCP ports some seconds before the kernel binds them. When a whole
        # class starts at once, they take one another's, and some of the kernels die.
        config.KernelManager.transport = "ipc"
        return config

    def load_config_file(self, suppress_errors: bool = True) -> None:  # type: ignore[override]
        super().load_config_file(suppress_errors)
        # Asked now, because JupyterHub is about to fill in a page of its own.
        self.page_is_chosen = "default_url" in self.config.ServerApp or bool(
            os.environ.get("JUPYTERHUB_DEFAULT_URL")
        )

    def init_configurables(self) -> None:
        root = Path(self.root_dir)
        lessons = root if root.name == folder.DEFAULT else root / folder.DEFAULT
        for line in prepare(lessons):
            self.log.info(line)
        if not self.page_is_chosen:
            first = (lessons / first_notebook(lessons)).relative_to(root)
            self.default_url = f"/lab/tree/{url_escape(first.as_posix())}"
        super().init_configurables()
        # A socket's path is limited to about 100 bytes, which a long home folder would exceed.
        self.sockets = TemporaryDirectory()
        self.kernel_manager.connection_dir = self.sockets.name


def _is_news(record: logging.LogRecord) -> bool:
    """JupyterLab marks a notebook from elsewhere as untrusted. The log repeats it at every save."""
    return record.msg != "Notebook %s is not trusted"
