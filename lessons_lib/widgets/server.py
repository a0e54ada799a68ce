"""A Jupyter server extension for the widgets. Installing the package switches it on.

It saves each widget as a picture (see `framework/asleep.py`), and it sends a kernel's answers to
the browser without delay. A kernel answers in several small messages. By default TCP holds each
back until the one before is acknowledged (Nagle's algorithm), and the browser waits 40 ms to
acknowledge. That is most of the time between moving a box and seeing its IoU.
"""

from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from lessons_lib.language import in_language, language_of
from lessons_lib.widgets.framework.asleep import put_widgets_to_sleep

SETTING = "kernel_websocket_connection_class"


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Jupyter's usual connection to a kernel, with Nagle's algorithm off."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


def _before_saving(model: dict[str, Any], path: str, contents_manager: Any, **_: Any) -> None:
    if model.get("type") == "notebook" and model.get("content"):
        with in_language(language_of(Path(contents_manager.root_dir, path.strip("/")).parent)):
            put_widgets_to_sleep(model["content"])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(_before_saving)
    if server.web_app.settings[SETTING] is ZMQChannelsWebsocketConnection:
        server.web_app.settings[SETTING] = PromptConnection
