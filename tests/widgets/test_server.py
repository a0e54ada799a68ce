"""The extension that takes TCP's delay out of every drag."""

import subprocess
import sys
from unittest.mock import Mock

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from lessons_lib.language import LANGUAGE_FILE
from lessons_lib.widgets.framework.asleep import LIVE
from lessons_lib.widgets.server import SETTING, PromptConnection, _before_saving


def test_an_ordinary_jupyter_server_picks_it_up():
    program = f"""
from jupyter_server.serverapp import ServerApp
server = ServerApp(allow_root=True)
server.initialize([], new_httpserver=False)
print(server.web_app.settings["{SETTING}"].__name__)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout.strip() == "PromptConnection", run.stderr


def test_it_switches_the_delay_off_and_then_connects_as_usual(monkeypatch):
    monkeypatch.setattr(ZMQChannelsWebsocketConnection, "connect", lambda self: "connected")
    monkeypatch.setattr(PromptConnection, "websocket_handler", handler := Mock())
    assert PromptConnection.connect(object.__new__(PromptConnection)) == "connected"
    handler.set_nodelay.assert_called_once_with(True)


def test_a_saved_widget_says_how_to_wake_it_in_the_language_of_its_folder(tmp_path):
    (tmp_path / "book").mkdir()
    (tmp_path / "book" / LANGUAGE_FILE).write_text("zh", encoding="utf-8")
    for path, words in ("book/a.ipynb", "运行所有单元格"), ("a.ipynb", "This widget is asleep"):
        output = {"data": {LIVE: {}}}
        cell = {"cell_type": "code", "source": "import lessons_lib", "outputs": [output]}
        model = {"type": "notebook", "content": {"cells": [cell]}}
        _before_saving(model, path, Mock(root_dir=str(tmp_path)))
        assert words in output["data"]["text/html"]
