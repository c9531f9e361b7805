"""The Windows zip under Wine, in a folder named `火 é`, beside the Linux program on the same driver."""

import json
import os
import pty
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import brasa
import numpy as np
import pytest
from PIL import ImageGrab
from support import CHARACTER, SOURCE, TINY, files_in, pixels, share_that_differs, succeed, wait_until
from wine import Wine


@pytest.fixture(scope="module")
def wine():
    package = subprocess.check_output([SOURCE / "dev", "package", "--windows"], text=True).splitlines()[-1]
    session = Wine()
    try:
        zipfile.ZipFile(package).extractall(session.home / "Программы 2")
        session.windows = ["wine", session.windows_path(session.home / "Программы 2/brasa/brasa.exe")]
        session.linux = session.copy_linux_program()
        yield session
    finally:
        session.close()


@pytest.fixture
def here(wine, request, monkeypatch):
    folder = wine.home / request.node.name / "火 é"
    folder.mkdir(parents=True)
    (folder / "火.toml").write_text(TINY)
    shutil.copy(CHARACTER / "character.fbx", folder / "герой 1.fbx")
    monkeypatch.chdir(folder)
    return folder


def on_windows(wine, *words):
    ended = wine.run(*wine.windows, *words, cwd=Path.cwd())
    assert ended.returncode == 0, ended.stderr
    return ended.stdout


def on_both(wine, command, subject, output, *flags):
    printed = on_windows(wine, command, wine.windows_path(Path(subject).absolute()), "-o", f"win é\\{output}", *flags)
    assert f"win é\\{output}" in printed
    assert wine.run(*wine.linux, command, subject, "-o", f"linux/{output}", *flags, cwd=Path.cwd()).returncode == 0
    assert files_in("win é").keys() == files_in("linux").keys()


def expect_same_pictures(*names):
    for name in names:
        windows, linux = pixels(f"win é/{name}").astype(int), pixels(f"linux/{name}")
        most = 8 if name.endswith(".gif") else 2  # Debian builds the quantizer with other options
        assert windows[..., :3].std() > 5 and np.abs(windows - linux).max() <= most, name


def test_renders(wine, here):
    Path("部品").mkdir()
    Path("部品/swirl é.glsl").write_text("void emit(inout Voxel voxel, float time, float dt) { voxel.smoke += dt; }")
    extra = "[emitter.swirl]\nshape = 'shader'\nsource = '部品\\swirl é.glsl'\n[collider.hero]\nshape = 'mesh'\n"
    Path("火.toml").write_text(
        TINY + extra + "source = 'герой 1.fbx'\nscale = 0.2\nposition = [0.3, 0, 0]\n", newline="\r\n"
    )
    for output in ("炎_##.png", "炎.gif", "炎.exr"):
        on_both(wine, "render", "火.toml", output)
    expect_same_pictures("炎_01.png", "炎_03.png", "炎.gif")


def test_bakes(wine, here):
    on_both(wine, "bake", "火.toml", "炎_####.vdb")
    for name in ("炎_0001.vdb", "炎_0003.vdb"):
        grids = [json.loads(succeed("inspect", "--json", f"{side}/{name}"))["grids"] for side in ("win é", "linux")]
        assert grids[0] == grids[1] and grids[0][0]["active_voxels"] > 100
    on_both(wine, "render", "win é/炎_0001.vdb", "again.png", "--set", "render.width=48", "--set", "render.height=32")
    expect_same_pictures("again.png")


def test_makes_a_flipbook(wine, here):
    on_both(wine, "flipbook", "火.toml", "炎.png", "--grid", "2x2", "--tile", "32", "--motion", "--six-way")
    expect_same_pictures("炎.png", "炎_sixway_a.png")


def test_draws_a_sprite_sheet(wine, here):
    on_both(
        wine, "sprite", "герой 1.fbx", "герой.png", "--directions", "4", "--volume", "flame:0.6@head", "--hide", "h*t"
    )
    assert share_that_differs("win é/герой.png", "linux/герой.png") < 0.005
    assert json.loads(Path("win é/герой.json").read_text())["meta"]["image"] == "герой.png"


def test_sweeps_and_skips(wine, here):
    words = ["sweep", "火.toml", "--vary", "fire.cooling=1,16", "-o", "テイク"]
    assert "[2/2]" in on_windows(wine, *words)
    assert "Skipped 2 takes" in on_windows(wine, *words)
    assert json.loads(Path("テイク/takes.json").read_text())["takes"][0]["files"] == ["fire.cooling=1/take.gif"]


def test_works_on_a_network_share(wine, here):
    (wine.home / ".wine/dosdevices/unc/server").mkdir(parents=True)
    (wine.home / ".wine/dosdevices/unc/server/share").symlink_to(wine.inside(here))
    share = "\\\\server\\share"
    Path("hero.toml").write_text(f"format = 2\n[model.hero]\nsource = '{share}\\герой 1.fbx'\n")
    for size in ("16", "24"):
        on_windows(wine, "sprite", wine.windows_path(here / "hero.toml"), "--size", size, "-o", f"{share}\\a\\b\\c.png")
    assert sorted(files_in("a/b")) == [".c.brasa", "c.json", "c.png"]


def test_replaces_a_file_whole_and_names_what_it_cannot(wine, here):
    on_windows(wine, "project", "scene", "火.toml", "--set", "fire.cooling=7")
    assert brasa.Scene("火.toml")["fire.cooling"] == 7
    assert on_windows(wine, "presets", "torch") == succeed("presets", "torch")
    cases = [
        (["sprite", "герой 1.fbx", "-o", "a:b?.png"], "cannot write"),
        (["sprite", "герой 1.fbx", "-o", "ГЕРОЙ 1.FBX\\a.png"], "cannot"),
        (["render", "火.toml", "-o", "a.mp4"], "needs the ffmpeg program"),
        (["render", "火.toml", "-o", "a.png", "--api", "opengl"], "only on Vulkan"),
        (["render", "無.toml", "-o", "a.png"], "無.toml: cannot be read"),
    ]
    for words, cause in cases:
        ended = wine.run(*wine.windows, *words, cwd=here)
        assert ended.returncode == 1 and cause in ended.stderr, words
    assert sorted(os.listdir()) == ["герой 1.fbx", "火.toml"]


def test_ctrl_c_leaves_a_checkpoint_and_the_output_is_locked_meanwhile(wine, here):
    words = ["bake", "火.toml", "--set", "scene.frames=9999", "-o", "a_####.vdb"]
    keyboard, terminal = pty.openpty()
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    bake = wine.start("setsid", "--ctty", "--wait", *wine.windows, *words, cwd=here, **streams)
    wait_until(Path("a_0002.vdb").exists, "a frame")
    assert "another run of Brasa" in wine.run(*wine.windows, *words, cwd=here).stderr
    os.write(keyboard, b"\x03")
    assert bake.wait(60) != 0
    assert b"interrupted" in os.read(keyboard, 1 << 20)
    assert not list(here.glob("*.tmp"))
    assert Path("a_####.vdb.checkpoint").stat().st_size > 1000


def test_the_studio_opens_edits_and_saves(wine, here):
    environment = {"BRASA_STUDIO_MAP": wine.windows_path(wine.home / "map")}
    studio = wine.start(*wine.windows, "studio", "火.toml", cwd=here, environment=environment)

    def fact(name):
        lines = (wine.home / "map").read_text().splitlines() if (wine.home / "map").exists() else []
        return dict(line.split("\t", 1) for line in lines).get(name, "")

    def xdotool(*words):
        return subprocess.check_output(["xdotool", *map(str, words)], env=wine.environment, text=True)

    def click(control):
        x, y = wait_until(lambda: fact(control), control).split("\t")
        window = xdotool("search", "--onlyvisible", "--name", "Brasa").split()[0]
        xdotool("windowfocus", window, "mousemove", "--window", window, x, y, "click", 1)

    click("Pause")
    wait_until(lambda: fact("preview") == "settled", "a picture")
    click("Frames")
    wait_until(lambda: fact("typing") == "Frames", "the field")
    xdotool("key", "--delay", 100, "1", "7", "Return")
    wait_until(lambda: fact("title") == "火.toml*", "the edit")
    xdotool("key", "--delay", 50, "ctrl+s")
    wait_until(lambda: fact("title") == "火.toml", "the save")
    assert Path("火.toml").read_text() == TINY.replace("frames = 3", "frames = 17")
    ImageGrab.grab(xdisplay=wine.environment["DISPLAY"]).save(
        Path(tempfile.gettempdir(), "brasa_wine.png")
    )  # to look at
    xdotool("key", "--delay", 50, "ctrl+q")
    assert studio.wait(60) == 0
