"""A wheel and a git URL each install into a fresh environment outside the checkout, and bake a fire."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy
from support import SOURCE, files_in, succeed

BARE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def make_environment():
    """With no index to fetch from, NumPy is lent by this one."""
    subprocess.run([sys.executable, "-m", "venv", "fresh"], check=True, env=BARE)
    packages = next(Path("fresh/lib").glob("python*/site-packages"))
    for part in Path(numpy.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)


def expect_a_fire():
    script = "import brasa; assert 'fresh' in brasa.__file__; brasa.bake(brasa.Scene('tiny.toml'), 'python/a_####.vdb')"
    subprocess.run(["fresh/bin/python", "-c", script], check=True, env=BARE)
    subprocess.run(["fresh/bin/brasa", "bake", "tiny.toml", "-o", "command/a_####.vdb"], check=True, env=BARE)
    succeed("bake", "tiny.toml", "-o", "built/a_####.vdb")
    assert files_in("python") == files_in("command") == files_in("built")
    assert next(Path("fresh").glob("lib/*/site-packages/brasa/py.typed"))


def test_a_wheel():
    wheel = subprocess.check_output([SOURCE / "dev", "package", "--python"], text=True).splitlines()[-1]
    make_environment()
    subprocess.run(["fresh/bin/pip", "install", "--no-index", wheel], check=True, env=BARE)
    expect_a_fire()
    linked = subprocess.check_output(["ldd", next(Path("fresh").rglob("brasa_python.so"))], text=True)
    assert all("fresh" in line for line in linked.splitlines() if "assimp" in line or "EXR" in line)


def test_a_git_url(folder):
    """Of the files as they are now, committed or not."""
    listed = subprocess.check_output(["git", "ls-files", "-z", "-co", "--exclude-standard"], cwd=SOURCE, text=True)
    for name in listed.split("\0"):
        if (SOURCE / name).is_file():
            (folder / "repo" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, folder / "repo" / name)
    for words in (["init"], ["add", "."], ["-c", "user.name=Test", "-c", "user.email=", "commit", "-m", "All"]):
        subprocess.run(["git", *words], cwd="repo", check=True, capture_output=True)
    make_environment()
    lent = {**BARE, "PYTHONPATH": sysconfig.get_path("purelib")}  # for scikit-build-core, which pip would fetch
    url = "git+" + (folder / "repo").as_uri()
    subprocess.run(["fresh/bin/pip", "install", "--no-index", "--no-build-isolation", url], check=True, env=lent)
    shutil.rmtree("repo")
    expect_a_fire()
