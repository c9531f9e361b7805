"""The Python package, against the command line and against answers known on paper."""

import _thread
import io
import json
import os
import re
import subprocess
import sys
import typing
from pathlib import Path

import brasa
import numpy as np
import pytest
from brasa import _flags
from support import CHARACTER, files_in, pixels, run, succeed


@pytest.fixture(autouse=True)
def validated(monkeypatch, capfd):
    monkeypatch.setenv("BRASA_VALIDATE", "1")
    yield
    assert "Device validation" not in capfd.readouterr().err


def still_air(**keys):
    """A gas that only carries its smoke."""
    scene = brasa.Scene.from_text("format = 1\nscene.fps = 20\nrender = { width = 32, height = 32 }")
    calm = {"smoke_decay": 0, "smoke_weight": 0, "turbulence": 0, "vorticity": 0}
    scene.add("gas", "air", voxel_size=0.0625, **calm, **keys)
    return scene


def centre_of(grid):
    places = np.indices(grid.array.shape).reshape(3, -1).T * grid.voxel_size + grid.origin
    return np.average(places, axis=0, weights=grid.array.ravel())


def ball(centre, voxel_size=0.05):
    offsets = (np.indices((12, 12, 12)) - 5.5) * voxel_size
    inside = np.clip(1.5 - np.linalg.norm(offsets, axis=0) / 0.15, 0, 1)
    return brasa.Grid(inside, tuple(np.subtract(centre, 5.5 * voxel_size)), voxel_size)


def test_keys_read_back_as_they_were_set():
    scene = brasa.Scene("tiny.toml")
    assert scene.nodes == {"fire": "gas", "burner": "emitter"}
    assert (scene["burner.radius"], scene["scene.frames"], scene["burner.shape"]) == (0.2, 3, "sphere")
    assert scene["burner.attach"] is None
    given = {
        "fire.cooling": 3.0,
        "fire.wind": [1, 0, 0.5],
        "fire.walls": ["-y", "+x"],
        "fire.smoke_colour": "#102030",
        "burner.enabled": False,
        "burner.fuel": {"keys": [[0, 1], [2, 0]], "ease": "smooth"},
    }
    scene.update(given)
    scene["burner.position"] = np.array([0, 0.5, 0], np.float32)
    for again in (scene, brasa.Scene.from_text(scene.text)):
        assert again["burner.position"] == [0, 0.5, 0]
        assert sorted(again["fire.walls"]) == ["+x", "-y"]
        assert all(again[key] == value for key, value in given.items() if key != "fire.walls")
    assert "# a box" in scene.text


def test_a_bad_change_raises_the_command_lines_message_and_changes_nothing():
    scene = brasa.Scene("tiny.toml")
    copy, text = scene.copy(), scene.text
    for key, value in [("fire.coolng", 3), ("fire.cooling", -1), ("fir.cooling", 1), ("fire.cooling", float("nan"))]:
        with pytest.raises(brasa.Error) as raised:
            scene[key] = value
        assert run("inspect", "tiny.toml", "--set", f"{key}={value}").stderr == f"brasa: {raised.value}\n"
    with pytest.raises(brasa.Error, match="coolng"):
        scene.add("gas", "other", coolng=1)
    with pytest.raises(brasa.Error, match="cooling"):
        scene["fire.coolng"]
    with pytest.raises(brasa.Error, match="campfire"):
        brasa.Scene("campfir")
    copy["fire.cooling"] = 9
    assert scene.text == text


def test_a_scene_saved_elsewhere_still_finds_its_files():
    Path("火 é.glb").write_bytes((CHARACTER / "character.glb").read_bytes())
    scene = brasa.Scene()
    scene.add("model", 'a "b"', source=Path("火 é.glb"), clip="Bow")
    scene.add("volume", "puff", source="puff")
    scene.save("far/away/a.toml")
    saved = brasa.Scene("far/away/a.toml")
    assert (saved['a "b".source'], saved["puff.source"]) == ("../../火 é.glb", "puff")


def test_a_simulation_holds_what_the_commands_write():
    succeed("render", "tiny.toml", "-o", "a.png")
    succeed("bake", "tiny.toml", "-o", "a.vdb")
    with brasa.Simulation("tiny.toml") as simulation:
        simulation.step(frames=3)
        assert simulation.frame == 3
        assert np.array_equal(simulation.render(), pixels("a.png"))
        assert np.array_equal(pixels(io.BytesIO(simulation._repr_png_())), pixels("a.png"))
        assert simulation.render_linear().shape == (32, 48, 4)
        for baked in json.loads(succeed("inspect", "--json", "a.vdb"))["grids"]:
            grid = simulation.grid(baked["name"])
            assert grid.array.dtype == np.float32
            assert grid.array.max(axis=(0, 1, 2)) == pytest.approx(baked["max"], rel=1e-3)
            assert grid.voxel_size == baked["voxel_size"][0]
        smoke = simulation.grid("density")
    assert np.array(smoke.array.shape) * smoke.voxel_size == pytest.approx([1, 1, 1])
    assert centre_of(smoke) == pytest.approx([0, 0.3, 0], abs=0.07)
    with pytest.raises(brasa.Error, match="closed"):
        simulation.step()


def test_a_liquids_surface_holds_its_volume():
    scene = brasa.Scene.from_text("format = 1")
    scene.add("liquid", "water", size=[1, 1, 1], position=[0, 0.5, 0], voxel_size=0.0625)
    scene.add("emitter", "pool", shape="box", size=[1, 0.5, 1], position=[0, 0.25, 0], once=True)
    with brasa.Simulation(scene) as simulation:
        simulation.step()
        surface = simulation.grid("surface")
        with pytest.raises(brasa.Error, match="only a gas"):
            simulation.set_grid("velocity", simulation.grid("velocity"))
    assert (surface.array < 0).sum() * surface.voxel_size**3 == pytest.approx(0.5, rel=0.05)


def test_an_array_is_written_exactly_and_spares_the_other_grids():
    with brasa.Simulation("tiny.toml") as simulation:
        simulation.step(frames=2)
        heat, before = simulation.grid("temperature").array, simulation.render()
        wanted = np.random.default_rng(1).uniform(0.5, 4, simulation.grid("density").array.shape).astype(np.float16)
        simulation.set_grid("density", wanted)
        assert simulation.grid("density").array == pytest.approx(wanted, rel=2e-3)
        assert simulation.grid("temperature").array == pytest.approx(heat, abs=5e-3)
        assert not np.array_equal(simulation.render(), before)


def test_writing_back_what_was_read_leaves_the_course_of_a_fire():
    centres = []
    for writes in (False, True):
        with brasa.Simulation("tiny.toml") as simulation:
            simulation.step(frames=3)
            if writes:
                simulation.set_grid("fuel", simulation.grid("fuel"))
            simulation.step(frames=3)
            centres.append(centre_of(simulation.grid("temperature")))
    assert centres[1] == pytest.approx(centres[0], abs=0.02)


@pytest.mark.parametrize("box", [{}, {"size": [2, 1, 1], "position": [3, 2, -1], "walls": []}], ids=["bricks", "dense"])
def test_a_ball_of_smoke_drifts_with_the_velocity_that_it_is_given(box):
    start = np.array([2.7, 2, -1])
    with brasa.Simulation(still_air(**box, **({} if box else {"walls": []}))) as simulation:
        given = ball(start)
        simulation.set_grid("density", given)
        smoke = simulation.grid("density")
        assert smoke.array.sum() * smoke.voxel_size**3 == pytest.approx(given.array.sum() * 0.05**3, rel=0.02)
        assert centre_of(smoke) == pytest.approx(start, abs=0.005)
        # A wheel of air that turns at 2 rad/s about a point 0.5 m below. It has no divergence to lose.
        x, y, z = (np.indices((21, 21, 21)) - 10) * 0.1
        wheel = np.stack([2 * y, -2 * x, 0 * z], axis=-1) * np.clip(10 - 10 * np.hypot(x, y), 0, 1)[..., None]
        simulation.set_grid("velocity", brasa.Grid(wheel, tuple(start - [1, 1.5, 1]), 0.1))
        simulation.step(frames=2)
        moved = [0.5 * np.sin(0.2), 0.5 * (np.cos(0.2) - 1), 0]
        assert centre_of(simulation.grid("density")) - start == pytest.approx(moved, abs=0.008)


def test_bad_arrays_are_refused():
    with brasa.Simulation("tiny.toml") as simulation:
        good = simulation.grid("density")
        cases = [
            ("density", np.zeros((2, 2, 2)), "shape"),
            ("density", good.array - 1, "from 0 to"),
            ("density", good.array * np.nan, "from 0 to"),
            ("velocity", good, "indexed"),
            ("density", brasa.Grid(good.array, (0, 0, 0), 0), "voxel size"),
            ("densty", good, "density"),
        ]
        for name, values, cause in cases:
            with pytest.raises(brasa.Error, match=cause):
                simulation.set_grid(name, values)
        with pytest.raises(brasa.Error, match="own progress"):
            simulation.step(progress=lambda _: simulation.close())


@pytest.mark.filterwarnings("ignore:.*nothing moves a pixel")
def test_exports_write_the_command_lines_bytes():
    scene = brasa.Scene("tiny.toml")
    scene["fire.cooling"] = 3
    shares = []
    brasa.bake(scene, "python/a_####.vdb", up="z", range=(2, 3), grids=["density", "flame"], progress=shares.append)
    brasa.render("tiny.toml", Path("python/a.gif"), set={"fire.cooling": 3})
    brasa.flipbook(scene, "python/b.png", grid=(2, 1), tile=16, motion=True, six_way=False)
    brasa.sprite(CHARACTER / "character.glb", "python/c.png", clip=["Bow"], directions=2)
    common = ["tiny.toml", "--set", "fire.cooling=3", "-o"]
    succeed("bake", *common, "cli/a_####.vdb", "--up", "z", "--range", "2-3", "--grids", "density,flame")
    succeed("render", *common, "cli/a.gif")
    succeed("flipbook", *common, "cli/b.png", "--grid", "2x1", "--tile", "16", "--motion")
    succeed("sprite", CHARACTER / "character.glb", "-o", "cli/c.png", "--clip", "Bow", "--directions", "2")
    assert files_in("python") == files_in("cli")
    assert shares == sorted(shares) and shares[0] < 0.5 and shares[-1] == 1


@pytest.mark.parametrize("command", ["render", "bake", "flipbook", "sprite"])
def test_the_types_name_every_flag(command):
    flags = set(re.findall(r"^  (?:-\w,)?--([\w-]+)", succeed(command, "--help"), re.M)) - {"help", "output"}
    typed = typing.get_type_hints(getattr(_flags, command.capitalize() + "Flags"))
    assert {name.replace("_", "-") for name in typed} == flags


def test_bad_flags_raise_and_warnings_warn():
    with pytest.raises(brasa.Error, match="--upp"):
        brasa.bake("tiny.toml", "a.vdb", upp="z")
    with pytest.raises(brasa.Error, match="come from `brasa bake`"):
        brasa.render("tiny.toml", "a.vdb")
    with pytest.warns(brasa.BrasaWarning, match="every frame is empty") as warned:
        brasa.sprite(None, "a.png", volume="puff", set={"puff.thickness": 10})
    assert warned[0].filename == __file__


def test_ctrl_c_stops_a_bake_that_can_then_resume():
    scene = brasa.Scene("tiny.toml")
    scene["scene.frames"] = 100000

    def interrupt_soon(_share):
        if Path("a_0002.vdb").exists():
            _thread.interrupt_main()

    with pytest.raises(KeyboardInterrupt):
        brasa.bake(scene, "a_####.vdb", progress=interrupt_soon)
    first = Path("a_0001.vdb").stat().st_mtime_ns
    done = len(list(Path().glob("a_*.vdb")))

    def stop_later(_share):
        if Path(f"a_{done + 2:04}.vdb").exists():
            raise TimeoutError

    with pytest.raises(TimeoutError):
        brasa.bake(scene, "a_####.vdb", resume=True, progress=stop_later)
    assert Path("a_0001.vdb").stat().st_mtime_ns == first


def test_the_package_holds_the_command_line():
    ended = subprocess.run([sys.executable, "-m", "brasa", "presets", "torch"], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout) == (0, succeed("presets", "torch"))
    assert subprocess.run([sys.executable, "-m", "brasa", "nothing"], capture_output=True).returncode == 2
    assert "torch" in brasa.presets()


def test_a_velocity_that_is_written_back_keeps_its_energy():
    with brasa.Simulation("tiny.toml") as simulation:
        simulation.step(3)
        before = simulation.grid("velocity").array
        for _ in range(10):
            simulation.set_grid("velocity", simulation.grid("velocity"))
        after = simulation.grid("velocity").array
        assert np.square(after).sum() == pytest.approx(np.square(before).sum(), rel=0.01)
        assert np.abs(after - before).max() < 0.02 * np.abs(before).max()
        simulation.set_grid("velocity", 0 * after)
        # The pressure starts from its last solution, which stirs a little.
        assert np.abs(simulation.grid("velocity").array).max() < 0.05 * np.abs(before).max()


@pytest.mark.parametrize("work", ["brasa.Simulation('tiny.toml').step(10**6)", "brasa.render(scene, 'a.gif')"])
def test_python_exits_cleanly_while_a_daemon_thread_works(work):
    program = f"""
import brasa, threading
scene, has_begun = brasa.Scene("tiny.toml"), threading.Event()
scene["scene.frames"] = 10**5
def work():
    {work[:-1]}, progress=lambda _: has_begun.set())
threading.Thread(target=work, daemon=True).start()
has_begun.wait()
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert os.listdir() == ["tiny.toml"]
