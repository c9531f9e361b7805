#!/usr/bin/env bash
# Times the fire of sparse-256.toml at ever finer voxels, from 64^3 to a billion, which takes 36 GiB of device memory.
# docs/performance.md has the method.
#
# Usage: bench/scaling.sh [FLAG...]     the flags go to `brasa bench`; SIDES="64 128" picks other sizes
set -euo pipefail
export LC_ALL=C
brasa=${BRASA_PROGRAM:-$(dirname "$0")/../build/bin/brasa}

printf '%12s %9s %12s %9s %11s %11s\n' voxels ms bytes occupancy ns/voxel bytes/voxel
for side in ${SIDES:-64 128 256 512 1024}; do
    sizes=(--set "fire.voxel_size=$(awk "BEGIN { printf \"%.9g\", 8 / $side }")")
    # 1024^3 would take one brick more than a grid holds, so that box loses its top layer.
    ((side != 1024)) || sizes+=(--set fire.size=4,3.875,4 --set fire.position=0,1.9375,0)
    "$brasa" bench sparse-256 --no-leak --json "${sizes[@]}" "$@" | tr -s ',{}' '\n' | awk -F '[": ]+' '
        { figure[$2] = $3 }
        END {
            voxels = figure["voxels"]
            if (!voxels) exit 1
            printf "%12.0f %9.3f %12.0f %9.2f %11.4f %11.1f\n", voxels, figure["ms"], figure["bytes"],
                figure["occupancy"], 1e6 * figure["ms"] / voxels, figure["bytes"] / voxels
        }'
done
