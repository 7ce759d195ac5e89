"""Kernel messages sent at once. As an extension, this reaches a plain `jupyter lab` too."""

from typing import Any

from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class NoDelayConnection(ZMQChannelsWebsocketConnection):
    """Turns off Nagle's algorithm.

    By default TCP holds a small message back until the last one is acknowledged, and the browser's
    end waits about 40 ms to acknowledge. That wait would come between every click and its picture.
    """

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _load_jupyter_server_extension(server: ServerApp) -> None:
    settings = server.web_app.settings
    if settings["kernel_websocket_connection_class"] is ZMQChannelsWebsocketConnection:
        settings["kernel_websocket_connection_class"] = NoDelayConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
