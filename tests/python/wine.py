"""Debian sid's root, which `./dev validate` makes, with a virtual screen and one Wine session in it."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import psutil
from support import PROGRAM, wait_until

ROOT = Path(os.environ.get("BRASA_SID_ROOT", Path.home() / ".cache/brasa/sid"))


class Wine:
    """`home` is a folder in the root. Windows programs see the root as Z:."""

    def __init__(self):
        self.home = Path(tempfile.mkdtemp(dir=ROOT / "tmp"))
        screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp", "-noreset"]
        self.screen = subprocess.Popen(screen, stdout=subprocess.PIPE, text=True)
        self.environment = {
            "PATH": "/usr/bin:/bin",
            "DISPLAY": ":" + self.screen.stdout.readline().strip(),
            "HOME": self.inside(self.home),
            "LANG": "C.UTF-8",
            "XDG_CACHE_HOME": "/tmp/cache",
            "XDG_RUNTIME_DIR": self.inside(self.home),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml=",
        }
        apart = ["unshare", "--map-root-user", "--pid", "--fork", "--kill-child", "--mount-proc", "--root", ROOT]
        self.session = subprocess.Popen([*apart, "sleep", "infinity"])
        self.first = wait_until(psutil.Process(self.session.pid).children, "the namespace")[0]
        wait_until(lambda: self.first.name() == "sleep", "the root")
        # It keeps Wine's server running between the programs.
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.start("wine", "wineboot", cwd=self.home, **quiet).wait()
        self.shell = self.start("wine", "cmd", cwd=self.home, stdin=subprocess.PIPE, **quiet)

    def close(self):
        self.session.kill()
        self.screen.terminate()
        for process in (self.session, self.screen, self.shell):
            process.communicate()
        shutil.rmtree(self.home, ignore_errors=True)

    def inside(self, path):
        return "/" + str(Path(path).relative_to(ROOT))

    def windows_path(self, path):
        return "Z:" + self.inside(path).replace("/", "\\")

    def start(self, *words, cwd, environment=None, **options):
        enter = ["nsenter", "-t", str(self.first.pid), "--user", "--preserve-credentials", "--mount", "--pid", "--root"]
        command = [*enter, "env", "-C", self.inside(cwd), *map(str, words)]
        return subprocess.Popen(command, env=self.environment | (environment or {}), encoding="utf-8", **options)

    def run(self, *words, cwd):
        process = self.start(*words, cwd=cwd, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        printed = process.communicate()
        return subprocess.CompletedProcess(words, process.returncode, *printed)

    def copy_linux_program(self):
        """Returns the words that run it in the root, and so on the same driver."""
        folder = self.home / "linux"
        folder.mkdir()
        shutil.copy(PROGRAM, folder)
        for library in re.findall(r"=> (\S+)", subprocess.check_output(["ldd", PROGRAM], text=True)):
            if not next(ROOT.glob(f"usr/lib/*/{Path(library).name}"), None):
                shutil.copy(library, folder)
        return ["env", f"LD_LIBRARY_PATH={self.inside(folder)}", self.inside(folder / "brasa")]
