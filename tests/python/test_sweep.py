"""`brasa sweep`, on this machine and on a real Dask cluster that listens on loopback."""

import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import brasa
import psutil
import pytest
from support import CHARACTER, PROGRAM, files_in, pixels, run, succeed, wait_until

TWELVE = ["sweep", "tiny.toml", "--vary", "fire.cooling=1,4,16", "--vary", "scene.seed=1..4"]
TWO = ["sweep", "tiny.toml", "--vary", "fire.cooling=1,16", "-o", "out"]


def takes_in(folder):
    return json.loads(Path(folder, "takes.json").read_text())["takes"]


def test_each_take_is_what_the_command_gives():
    succeed(*TWO, "--set", "scene.seed=5")
    takes = takes_in("out")
    assert [take["set"] for take in takes] == [["fire.cooling=1"], ["fire.cooling=16"]]
    succeed("render", "tiny.toml", "--set", "scene.seed=5", "--set", "fire.cooling=16", "-o", "alone.gif")
    assert [Path("out", file).read_bytes() for file in takes[1]["files"]] == [Path("alone.gif").read_bytes()]
    sheet = pixels("out/sheet.png")
    for half in (sheet[: len(sheet) // 2], sheet[len(sheet) // 2 :]):
        assert (half[:16, :, :3] == 235).all(axis=2).sum() > 100, "a label"
        assert (half[..., 0].astype(int) - half[..., 2] > 60).sum() > 100, "fire"


@pytest.mark.parametrize(
    ("words", "files"),
    [
        (["bake", "--grids", "density"], ["take_0001.vdb", "take_0002.vdb", "take_0003.vdb"]),
        (["flipbook", "--grid", "2x1", "--tile", "16", "--motion", "-o", "a.png"], ["a.json", "a.png", "a_motion.png"]),
    ],
    ids=["bake", "flipbook"],
)
def test_another_export_is_run_for_each(words, files):
    succeed(*TWO, "--", *words)
    assert takes_in("out")[0]["files"] == [f"fire.cooling=1/{name}" for name in files]
    named = [] if "-o" in words else ["-o", "take_####.vdb"]
    Path("alone").mkdir()
    succeed(*words, *named, "../tiny.toml", "--set", "fire.cooling=1", cwd="alone")
    assert all(Path("alone", name).read_bytes() == Path("out/fire.cooling=1", name).read_bytes() for name in files)
    sheet = pixels("out/sheet.png")
    assert (sheet[..., 0].astype(int) - sheet[..., 2] > 60).sum() > 100


def sprites(*varied):
    """They need no device, so they are quick."""
    return run("sweep", "hero.glb", "--vary", *varied, "-o", "out", "--", "sprite", "--clip", "Bow")


def test_a_second_run_makes_only_what_is_missing_or_out_of_date():
    Path("hero.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    assert "[2/2]" in sprites("sprite.size=16,24").stdout
    first = files_in("out")
    again = sprites("sprite.size=16,24").stdout
    assert "Skipped 2 takes" in again and "is done" not in again and files_in("out") == first
    assert "[1/1] sprite.size=20 is done" in sprites("sprite.size=16,20,24").stdout
    Path("out/sprite.size=16/take.json").unlink()
    assert "[1/1] sprite.size=16 is done" in sprites("sprite.size=16,24").stdout
    Path("hero.glb").write_bytes(Path("hero.glb").read_bytes().replace(b"felt", b"wool"))
    assert "[2/2]" in sprites("sprite.size=16,24").stdout


def test_the_users_files_and_edits_are_kept():
    Path("hero.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    Path("out").mkdir()
    Path("out/sheet.png").write_text("mine")
    assert "sheet.png: it is your own" in sprites("sprite.size=16").stderr
    assert files_in("out") == {"sheet.png": b"mine"}
    Path("out/sheet.png").unlink()
    Path("out/sprite.size=24").mkdir()
    Path("out/sprite.size=24/take.png").write_text("mine")
    ended = sprites("sprite.size=16,24")
    assert ended.returncode == 1 and "1 of 2 takes failed" in ended.stderr
    assert ["error" in take for take in takes_in("out")] == [False, True]
    Path("out/sprite.size=16/take.png").write_text("edited")
    assert sprites("sprite.size=16").returncode == 0
    os.utime("hero.glb", (1, 1))
    assert "take.png: it was changed" in sprites("sprite.size=16").stderr
    assert [Path(f"out/sprite.size={size}/take.png").read_text() for size in (16, 24)] == ["edited", "mine"]


def test_one_export_does_not_remove_the_takes_of_another():
    succeed(*TWO, "--", "bake")
    baked = files_in("out")
    for other in ([], ["--", "bake", "-o", "b_####.vdb"]):
        assert "holds a take of `bake -o take_####.vdb`" in run(*TWO, *other).stderr
    assert files_in("out") == baked


def test_a_change_to_the_scenes_export_table_makes_its_takes_again():
    scene = Path("tiny.toml").read_text()
    for tile in (16, 8):
        Path("tiny.toml").write_text(f"{scene}[flipbook]\ngrid = 1\ntile = {tile}\n")
        succeed("sweep", "tiny.toml", "--vary", "scene.kind=whole", "-o", "out", "--", "flipbook")
        assert pixels("out/scene.kind=whole/take.png").shape == (tile, tile, 4)


def test_what_godot_adds_to_an_import_file_is_kept():
    Path("hero.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    words = ["sweep", "hero.glb", "--vary", "sprite.size=16", "-o", "out", "--", "sprite", "--godot"]
    succeed(*words)
    file = Path("out/sprite.size=16/take.png.import")
    file.write_text(file.read_text() + 'uid="uid://b"\n')
    assert "is done" in succeed(*words, "--frames", "2") and "uid://b" in file.read_text()


def test_a_take_depends_neither_on_how_its_scene_was_named_nor_on_other_threads():
    for name in ("hero", "other"):
        Path(f"{name}.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
        Path(f"{name}.toml").write_text(f'format = 1\n[model.hero]\nsource = "{name}.glb"\n')
    for name in ("hero.glb", "hero.toml"):
        words = ["--vary", "sprite.size=16", "-o", f"out of {name}", "--", "sprite"]
        made = ["is done" in succeed("sweep", typed, *words) for typed in (name, f"./{name}", Path(name).absolute())]
        assert made == [True, False, False]

    has_ended = threading.Event()

    def read():
        while not has_ended.is_set():
            brasa.Scene("other.toml")

    with ThreadPoolExecutor() as pool:
        reading = pool.submit(read)
        records = set()
        try:
            for _ in range(10):
                brasa.sweep("hero.toml", "out", {"sprite.size": [16]}, export="sprite")
                records.add(Path("out/sprite.size=16/.take.json").read_text())
        finally:
            has_ended.set()
    assert reading.result() is None and len(records) == 1


def test_a_take_whose_replacement_was_cut_short_is_made_again():
    Path("hero.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    sprites("sprite.size=16")
    record = Path("out/sprite.size=16/.take.json")
    whole = json.loads(record.read_text())
    newer = dict.fromkeys(whole["files"], "1 00000000")
    record.write_text(json.dumps({**whole, "id": "", "files": newer, "replaced": list(whole["files"].items())}))
    assert "is done" in sprites("sprite.size=16").stdout and json.loads(record.read_text()) == whole


def test_nothing_to_vary_is_refused():
    with pytest.raises(brasa.Error, match="needs a key to vary"):
        brasa.sweep("tiny.toml", "out", {})


def test_values_of_any_kind_get_folders_of_their_own():
    varied = {"puff.smoke_colour": ["#ff0000", "#FF0000"], "puff.size": [[1, 1, 1], [1, 2, 1]]}
    scene = brasa.Scene()
    scene.add("volume", "puff", source="puff")
    with pytest.warns(brasa.BrasaWarning, match="is the same as"):
        takes = brasa.sweep(scene, "火 é", varied, export="sprite", frames=2)
    assert takes[1].set == ["puff.smoke_colour=#ff0000", "puff.size=[1, 2, 1]"]
    assert len({take.files[0].parent.name.lower() for take in takes}) == 4
    assert all(file.is_file() for take in takes for file in take.files)


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        (["--vary", "fire.cooling=1,-1"], 1, "fire.cooling=-1"),
        (["--vary", "fire.cooling=1,1"], 1, "twice"),
        (["--vary", "scene.seed=1..501"], 1, "more than 500"),
        (["--vary", "scene.seed=1", "--", "render", "-o", "../a.gif"], 1, "plain name"),
        (["--vary", "scene.seed=1", "--", "render", "-o", "a.jpg"], 1, "cannot write a.jpg"),
        (["--vary", "scene.seed=1", "--", "bake", "--gas", "smoke"], 1, "smoke"),
        (["--vary", "scene.seed=1", "--", "rendr"], 2, "render"),
        (["--vary", "scene.seed=1", "--", "bake", "--tile", "8"], 2, "--tile"),
        (["--vary", "scene.seed=1", "--", "flipbook", "--seeds", "2"], 2, "before the export"),
        ([], 2, "--vary"),
    ],
)
def test_bad_input_is_refused_before_any_take(words, status, cause):
    ended = run("sweep", "tiny.toml", "-o", "out", *words)
    assert ended.returncode == status and cause in ended.stderr
    assert not Path("out").exists()


def test_every_device_takes_a_share():
    drivers = []
    for name in "ab":  # lavapipe twice, which the loader takes for two drivers if their libraries differ
        manifest = json.loads(next(Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")).read_text())
        library = next(Path("/usr/lib").glob("*/libvulkan_lvp.so"))
        Path(f"{name}.so").write_bytes(library.read_bytes())
        manifest["ICD"]["library_path"] = str(Path(f"{name}.so").absolute())
        drivers.append(Path(f"{name}.json").absolute())
        drivers[-1].write_text(json.dumps(manifest))
    listed = ":".join(map(str, drivers))
    environment = {**os.environ, "VK_ICD_FILENAMES": listed, "VK_DRIVER_FILES": listed, "BRASA_DEVICE": ""}
    assert succeed(*TWO, env=environment).count("Device:") == 2
    both = files_in("out")
    assert succeed(*TWO[:-1], "one", "--device", "0", env=environment).count("Device:") == 1
    assert files_in("one") == both


def test_ctrl_c_keeps_the_finished_takes():
    words = ["sweep", "tiny.toml", "--vary", "scene.warm_up=0,3000", "-o", "out"]
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.PIPE, preexec_fn=restore_sigint) as sweep:
        wait_until(Path("out/scene.warm_up=0/take.gif").exists, "the first take")
        sweep.send_signal(signal.SIGINT)
        assert sweep.wait() == -signal.SIGINT
    assert os.listdir("out") == ["scene.warm_up=0"]


def restore_sigint():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.fixture
def cluster(folder, monkeypatch):
    """Starts a scheduler, and gives its address and a function that starts a worker."""
    monkeypatch.setenv("BRASA_PYTHON", sys.executable)
    processes = []

    def start(part, *words, prefix=()):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [*prefix, sys.executable, "-m", f"distributed.cli.dask_{part}", *local, *words]
        processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return processes[-1]

    start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
    file = Path("scheduler.json")
    wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), "the scheduler")
    address = json.loads(file.read_text())["address"]
    alone = ["--nthreads", "1", "--no-nanny", "--local-directory", str(folder / "worker")]
    yield address, lambda prefix=(): start("worker", address, *alone, prefix=prefix)
    for process in processes:
        process.kill()
        process.wait()


def test_a_cluster_that_loses_a_worker_gives_the_files_of_a_local_run(cluster):
    address, start_worker = cluster
    doomed, _ = start_worker(), start_worker()
    with subprocess.Popen([PROGRAM, *TWELVE, "-o", "cluster", "--scheduler", address], stdout=subprocess.PIPE) as sweep:
        wait_until(lambda: len(list(Path("cluster").glob("*/take.gif"))) >= 2, "the first takes")
        take = wait_until(psutil.Process(doomed.pid).children, "a take on that worker")[0]
        doomed.kill()
        assert len(list(Path("cluster").glob("*/take.gif"))) < 10
        assert sweep.communicate()[0].count(b"is done") == 12 and sweep.returncode == 0
    assert not take.is_running() or take.status() == psutil.STATUS_ZOMBIE
    succeed(*TWELVE, "-o", "local")
    assert files_in("cluster") == files_in("local")


def test_a_worker_that_shares_no_folder_sends_its_files_back(cluster, folder):
    address, start_worker = cluster
    hidden = folder / "hidden"
    hidden.mkdir()
    Path("tiny.toml").rename(hidden / "tiny.toml")
    start_worker(["unshare", "--map-root-user", "--mount", "sh", "-c", 'mount -t tmpfs none hidden && exec "$@"', "sh"])
    succeed(*TWO, "--scheduler", address, cwd=hidden)
    succeed(*TWO[:-1], "local", cwd=hidden)
    assert files_in(hidden / "out") == files_in(hidden / "local")

    (hidden / "hero.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    words = ["sweep", "hero.glb", "--vary", "sprite.size=16", "-o", "b", "--scheduler", folder / "scheduler.json"]
    ended = run(*words, "--", "sprite", cwd=hidden)
    assert ended.returncode == 1 and "cannot read hero.glb" in ended.stderr


def test_a_missing_python_is_named():
    ended = run(*TWO, "--scheduler", "tcp://127.0.0.1:1", env={**os.environ, "BRASA_PYTHON": "no-such-python"})
    assert ended.returncode == 1 and "no-such-python does not start" in ended.stderr
