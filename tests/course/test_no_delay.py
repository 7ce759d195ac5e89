"""The one setting that the package gives to a plain `jupyter lab`."""

import subprocess
import sys
from importlib.resources import files

import pytest

PROGRAM = """from jupyter_server.serverapp import ServerApp
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

class Own(ZMQChannelsWebsocketConnection): ...

server = ServerApp({settings})
server.initialize([{flag!r}], find_extensions=False, new_httpserver=False)
print(server.web_app.settings["kernel_websocket_connection_class"].__name__)"""


@pytest.mark.parametrize(
    ("settings", "used"),
    [("", "NoDelayConnection"), ("kernel_websocket_connection_class=Own", "Own")],
)
def test_a_plain_server_sends_at_once_unless_it_has_a_connection_of_its_own(settings, used):
    flag = f"--config={files('spiralkit.course') / 'no_delay.json'}"
    command = [sys.executable, "-c", PROGRAM.format(settings=settings, flag=flag)]
    assert subprocess.check_output(command, text=True).strip() == used
