#!/usr/bin/env bash
# Bakes one fire without a GPU in Brasa and in Blender's Mantaflow, and prints the seconds that each takes a frame.
# docs/jobs.md has the method.
#
# Usage: bench/beside-blender.sh [VOXELS [FRAMES [FOLDER]]]     64 and 120 by default; FOLDER keeps the files
set -euo pipefail
export LC_ALL=C
voxels=${1:-64}
frames=${2:-120}
brasa=${BRASA_PROGRAM:-$(dirname "$0")/../build/bin/brasa}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
files=$(realpath -m "${3:-$work}")

# The box, floor and burner of fire-64.toml, with one step in each frame and five grids in half floats.
blender_scene='
import bpy, sys
voxels, frames, folder = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.frame_end = 60, int(frames)

def fluid(kind, size, height):
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, height), scale=size)
    modifier = bpy.context.object.modifiers.new("fluid", "FLUID")
    modifier.fluid_type = kind
    return modifier

burner = fluid("FLOW", (3.27, 3.27, 0.2), 0).flow_settings
burner.flow_type, burner.flow_behavior, burner.volume_density = "BOTH", "INFLOW", 1
box = fluid("DOMAIN", (4, 4, 4), 2).domain_settings
box.resolution_max, box.use_collision_border_bottom = int(voxels), True
box.use_adaptive_timesteps, box.timesteps_min, box.timesteps_max = False, 1, 1
box.vorticity = 0.1
box.cache_type, box.cache_directory, box.cache_frame_end = "ALL", folder, int(frames)
box.cache_data_format, box.openvdb_cache_compress_type, box.cache_resumable = "OPENVDB", "BLOSC", False
bpy.ops.fluid.bake_all()
'

# Runs a command, and prints its wall and CPU seconds in all and for each frame.
measure() {
    local name=$1 TIMEFORMAT='%R %U %S'
    shift
    { time "$@" >"$work/log" 2>&1; } 2>"$work/time" || { cat "$work/log" >&2 && exit 1; }
    awk -v name="$name" -v frames="$frames" -v size="$(du -sm "$files/$name" | cut -f 1)" '{
        printf "%-8s %8.1f %8.1f %12.3f %12.3f %7d\n", name, $1, $2 + $3, $1 / frames, ($2 + $3) / frames, size
    }' "$work/time" | tee -a "$work/rows"
}

fire=(bake fire-64 --device llvmpipe --set "fire.voxel_size=$(awk "BEGIN { print 4 / $voxels }")")
# So that the driver has compiled the kernels, as it has in every run but a user's first.
"$brasa" "${fire[@]}" --set scene.frames=1 -o "$work/first.vdb"
echo "$voxels^3 voxels, $frames frames, $(nproc) cores, $(blender --version | head -n 1)"
printf '%-8s %8s %8s %12s %12s %7s\n' "" "wall s" "CPU s" "wall/frame" "CPU/frame" MiB
measure brasa "$brasa" "${fire[@]}" --set "scene.frames=$frames" -o "$files/brasa/fire_####.vdb"
measure blender blender --background --factory-startup --python-exit-code 1 --python-expr "$blender_scene" \
    -- "$voxels" "$frames" "$files/blender"
baked=$(find "$files/blender" -name '*.vdb' | wc -l)
((baked == frames)) || { echo "Blender wrote $baked of $frames frames" >&2 && exit 1; }
awk 'NR == 1 { wall = $2; cpu = $3 } NR == 2 {
    printf "Brasa is %.2f times as fast by wall time, and %.2f by CPU time\n", $2 / wall, $3 / cpu
}' "$work/rows"
