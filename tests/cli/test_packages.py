"""`evaluate` and `compare` run with only the packages that docs/library.md lists for them."""

import subprocess
import sys

import pytest
from PIL import Image

from tests.support.label_files import (
    NAMES,
    put,
    scene,
    write_coco,
    write_csv,
    write_voc,
    write_yolo,
)

NEEDED = ["numpy", "click", "msgspec", "lxml", "yaml", "PIL"]
ONLY_THOSE = f"""
import sys

class Absent:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in [*sys.stdlib_module_names, "lessons_lib", *{NEEDED}]:
            if not name.startswith("_sysconfigdata"):
                raise ModuleNotFoundError(name, name=name)

sys.meta_path.insert(0, Absent())
from lessons_lib.cli import main
main()
"""


@pytest.mark.parametrize("command", ["evaluate", "compare"])
def test_no_other_package_is_needed(tmp_path, command):
    objects, found = scene()
    if command == "evaluate":
        paths = [write_voc(tmp_path / "labels", objects), write_yolo(tmp_path / "found", found)]
        (tmp_path / "images").mkdir()
        for label in paths[0].glob("*.xml"):
            Image.new("L", (512, 256)).save(tmp_path / "images" / f"{label.stem}.png")
        paths += ["--names", put(tmp_path / "data.yaml", f"names: {NAMES}")]
        paths += ["--images", tmp_path / "images"]
    else:
        paths = [write_coco(tmp_path, objects), write_csv(tmp_path, found)]
        paths += [write_csv(tmp_path, found), "--no-worse-than", "0.1"]
    done = subprocess.run(
        [sys.executable, "-c", ONLY_THOSE, command, *paths, "--min-score", "0.4"],
        capture_output=True,
    )
    assert done.returncode == 0 and b"recall" in done.stdout, done.stderr
