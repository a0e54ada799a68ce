"""The walls around a student's kernel: bubblewrap, and limits on memory and processes."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Any

import psutil
from jupyter_client.manager import AsyncKernelManager
from traitlets import Bool, Integer, List, Unicode
from traitlets.config import Configurable

from ..errors import InputError

_LIBRARY = Path(__file__).parents[1]
_SYSTEM = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
_SYSTEM += ["/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache"]
_WORK = "/notebook"  # the kernel's current folder and its home
_SCRATCH_BYTES = 128 * 2**20  # for each folder that the kernel can write
_MOST_PROCESSES = 64


class Sandbox(Configurable):
    """The settings `c.Sandbox` of nbgrader_config.py, and the command that applies them."""

    isolate = Bool(True).tag(config=True)
    memory_mb = Integer(2048).tag(config=True)
    seconds = Integer(300).tag(config=True)  # for one whole notebook
    private = List(Unicode()).tag(config=True)  # hidden even inside a folder that Python needs

    def require(self) -> None:
        """Raise `InputError` unless notebooks can run isolated, or isolation is switched off."""
        if not self.isolate:
            return
        if sys.platform != "linux" or not shutil.which("bwrap"):
            problem = "it needs Linux with bubblewrap (`sudo apt install bubblewrap`)"
        else:
            problem = _try(*self.command([sys.executable, "-c", "import ipykernel, lessons_lib"]))
        if problem:
            raise InputError(
                f"Nothing was graded, because students' code cannot be isolated here: {problem}.\n"
                "To accept that their code can read and change all that you can, and use your "
                "network, add --no-isolation to `lessons grade`."
            )

    def command(self, program: list[str], *mounts: str) -> list[str]:
        """`program` with no network, seeing only Python, the system's programs and `mounts`."""
        words = ["/usr/bin/env", "-i"]  # bubblewrap's own environment can be read from inside.
        words += [shutil.which("bwrap") or "bwrap", "--unshare-all", "--unshare-user"]
        words += ["--disable-userns", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
        words += ["--proc", "/proc", "--dev", "/dev", "--clearenv"]
        for name, value in _environment().items():
            words += ["--setenv", name, value]
        for folder in ["/tmp", "/dev/shm", _WORK]:
            words += ["--size", str(_SCRATCH_BYTES), "--tmpfs", folder]
        words += [*self._python_mounts(), *mounts, "--remount-ro", "/dev", "--remount-ro", "/"]
        limits = [f"--data={self.memory_mb * 2**20}", f"--fsize={_SCRATCH_BYTES}", "--core=0"]
        return [*words, "--chdir", _WORK, "prlimit", *limits, *program]

    def _python_mounts(self) -> list[str]:
        """Mounts for what Python needs, with any private folder inside them covered."""
        needed = [*_SYSTEM, *_import_paths(), str(_LIBRARY), os.path.realpath(sys.executable)]
        needed += [
            os.path.join(prefix, name)
            for prefix in [sys.prefix, sys.base_prefix, os.path.realpath(sys.base_prefix)]
            for name in ["lib", "lib64", "pyvenv.cfg"]
        ]
        shown = {Path(path): Path(path).resolve() for path in needed if os.path.exists(path)}
        private = [Path(path).resolve() for path in [*self.private, os.path.expanduser("~")]]
        covered = {
            path / folder.relative_to(real)
            for path, real in shown.items()
            for folder in private
            if folder.is_relative_to(real) and folder.is_dir()
        }
        words = []
        # A deeper mount goes on top, so an environment inside a covered folder shows again.
        for path in sorted({*shown, *covered}, key=lambda path: path.parts):
            if path in covered:
                words += ["--size", "4096", "--tmpfs", str(path)]
            else:
                words += ["--ro-bind", str(shown[path]), str(path)]
        python = Path(sys.executable)
        around = [path for path in [python, *python.parents] if path in shown or path in covered]
        if not around or around[0] in covered:
            words += ["--symlink", str(python.resolve()), str(python)]
        return words

    @contextmanager
    def kernel(self, files: list[Path]) -> Iterator[AsyncKernelManager]:
        """A kernel to be started, in whose folder `files` can be read."""
        if self.isolate:
            _compile_once()
        # A socket's path must be short, so TMPDIR will not do.
        with TemporaryDirectory(dir="/tmp" if self.isolate else None) as folder:
            manager = _Kernel(connection_file=str(Path(folder, "kernel.json")))
            manager.sandbox, manager.mounts = self, ["--bind", folder, folder]
            for path in files:
                manager.mounts += ["--ro-bind", str(path), f"{_WORK}/{path.name}"]
            if self.isolate:  # With no network, the kernel is reached through socket files.
                manager.transport, manager.ip = "ipc", str(Path(folder, "socket"))
            done = Event()
            watcher = Thread(target=self._watch, args=(manager, done), daemon=True)
            watcher.start()
            try:
                yield manager
            finally:
                done.set()
                watcher.join()

    def _watch(self, manager: AsyncKernelManager, done: Event) -> None:
        """Stop a kernel that is over the limits together with the processes that it started."""
        while not done.wait(0.1):
            if not (pid := getattr(manager.provisioner, "pid", None)):
                continue
            processes, memory = [], 0
            with suppress(psutil.Error):
                processes = [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]
            for process in processes:
                with suppress(psutil.Error):
                    memory += process.memory_info().rss
            if len(processes) > _MOST_PROCESSES or memory > self.memory_mb * 2**20:
                for process in processes:
                    with suppress(psutil.Error):
                        process.kill()


class _Kernel(AsyncKernelManager):
    """This Python's kernel, whatever kernel the notebook names."""

    sandbox: Sandbox
    mounts: list[str]

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        program = [sys.executable, "-m", "ipykernel_launcher", "-f", self.connection_file]
        program += extra_arguments or []
        return self.sandbox.command(program, *self.mounts) if self.sandbox.isolate else program

    def start_kernel(self, **options: Any) -> Any:
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return super().start_kernel(**options | quiet)


def _import_paths() -> list[str]:
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    return [folder for folder in folders if folder in sys.path]


def _environment() -> dict[str, str]:
    return {
        "HOME": _WORK,
        "LANG": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "PYTHONPATH": os.pathsep.join([str(_LIBRARY.parent), *_import_paths()]),
        "NBGRADER_EXECUTION": "autograde",
        "OPENBLAS_NUM_THREADS": "1",  # Each thread reserves memory, which counts to the limit.
    }


@cache
def _try(*command: str) -> str:
    """Why the command fails, if it does."""
    result = subprocess.run(command, capture_output=True, text=True, errors="replace")
    last_line = result.stderr.strip().rpartition("\n")[2].rstrip(".")
    return f"bubblewrap failed with {last_line!r}" if result.returncode else ""


@cache
def _compile_once() -> None:
    """A kernel cannot save bytecode, so without this each one would compile all that it imports."""
    modules = f"ipykernel.kernelapp, ipykernel.debugger, matplotlib.pyplot, {__package__}.marking"
    code = f"import sys; sys.dont_write_bytecode = False; import {modules}"
    subprocess.run([sys.executable, "-P", "-c", code], capture_output=True)
