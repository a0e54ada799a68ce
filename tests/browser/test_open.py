"""`lessons open`, as a learner runs it."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager

from tests.support.live_lab import PATIENCE


@contextmanager
def opened(page, folder, *options):
    """Run the command with Jupyter's settings in `folder`, and follow its link. Gives the site."""
    private = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_PATH", "IPYTHONDIR"]
    private += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]
    env, log = os.environ | dict.fromkeys(private, str(folder)), folder / "log"
    arguments = ["open", *options, "--", "--no-browser", "--port=0"]
    command = [sys.executable, "-m", "lessons_lib", *arguments]
    page.set_default_timeout(PATIENCE)
    with log.open("wb") as output:
        lab = subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        address = r"(http://127\.0\.0\.1:[1-9]\d*/)\S+token=\w+\s"
        for _ in range(PATIENCE // 100):
            if found := re.search(address, log.read_text(encoding="utf-8")):
                break
            page.wait_for_timeout(100)
        assert found, log.read_text(encoding="utf-8")
        assert page.request.get(f"{found[1]}api/contents").status == 403
        page.goto(found[0].strip())
        yield found[1]
    finally:
        page.close()
        lab.terminate()
        lab.wait()


def test_it_opens_chapter_0_on_loopback_with_a_token_and_this_kernel(browser, tmp_path):
    other = tmp_path / "kernels/python3/kernel.json"
    other.parent.mkdir(parents=True)
    kernel = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    other.write_text(json.dumps(kernel), encoding="utf-8")
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))

    with opened(page, tmp_path) as site:
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        assert page.url == f"{site}lab/tree/chapters/00_start.ipynb"
        config = json.loads(page.locator("#jupyter-config-data").text_content())
        assert "@jupyterlab/apputils-extension:announcements" in config["disabledExtensions"]
        assert page.get_by_text("Jupyter news").count() == 0
        assert all(url.startswith((site, "blob:", "data:")) for url in requests)
        assert (tmp_path / "workbook/chapters/.lessons-book.json").is_file()

        page.locator(".jp-WindowedPanel-outer").hover()
        link = page.get_by_role("link", name="cheat sheet", exact=True)
        for _ in range(40):  # JupyterLab draws only the cells that are near the screen.
            if link.is_visible():
                break
            page.mouse.wheel(0, 300)
            page.wait_for_timeout(200)
        link.click()
        page.locator(".jp-MarkdownViewer table").first.wait_for()


def test_the_menus_follow_the_workbooks_language(browser, tmp_path):
    for language, menu in ("zh", "内核"), ("en", "Kernel"):
        with opened(page := browser.new_page(), tmp_path, "--lang", language):
            page.get_by_role("menuitem", name=menu, exact=True).wait_for()
            page.locator(".jp-Notebook h1").wait_for()
    assert not list(tmp_path.glob("@jupyterlab/translation-extension/*"))
