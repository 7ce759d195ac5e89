"""The Jupyter server settings that the `spiralkit` command starts JupyterLab with."""

import os
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each kernel message at once.

    By default TCP holds a small message back until the last one is acknowledged, and the browser's
    end waits about 40 ms to acknowledge. That wait would come between every two steps of a slider.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def keep_stills(notebook: Any) -> None:
    """Drop each live widget that has a picture or a page to stand in for it.

    A saved widget outlives its kernel, and would reopen as "model not found".
    """
    for cell in notebook.get("cells", ()):
        for output in cell.get("outputs", ()):
            data = output.get("data", {})
            if "image/png" in data or "text/html" in data:
                data.pop(WIDGET_VIEW, None)


def before_save(model: dict[str, Any], **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        keep_stills(model["content"])


# Jupyter runs this file with `get_config` defined. An ordinary import leaves the settings alone.
if "get_config" in globals():
    config = globals()["get_config"]()
    config.ServerApp.kernel_websocket_connection_class = PromptConnection
    config.FileContentsManager.pre_save_hook = before_save
    if os.name == "posix":  # Jupyter may choose a login shell, which would take us off the PATH.
        config.ServerApp.terminado_settings = {"shell_command": [os.environ.get("SHELL", "sh")]}
