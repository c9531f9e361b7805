#!/usr/bin/env bash
# Prints the seconds from the start of the program to its end, for a scene's first frame and for ever less work.
# docs/performance.md has the method.
#
# Usage: bench/startup.sh [SCENE [FLAG...]]     campfire by default; the flags go to `brasa render` and `brasa bake`
set -euo pipefail
export LC_ALL=C
brasa=${BRASA_PROGRAM:-$(dirname "$0")/../build/bin/brasa}
first_frame=("${1:-campfire}" --set scene.frames=1 --set scene.warm_up=0 "${@:2}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# Drivers keep their own caches there too.
export XDG_CACHE_HOME=$work/cache

# Prints the median, least and most of RUNS runs. Before each, the caches whose folders match FORGET are removed.
measure() {
    local name=$1 runs=$2 forget=$3 TIMEFORMAT=%R
    shift 3
    : >"$work/times"
    for ((run = 0; run < runs; ++run)); do
        mkdir -p "$XDG_CACHE_HOME"
        # shellcheck disable=SC2086 # the pattern is to be expanded
        [[ -z $forget ]] || rm -rf "${XDG_CACHE_HOME:?}"/$forget
        { time "$brasa" "$@" >"$work/log" 2>&1; } 2>>"$work/times" || { cat "$work/log" >&2 && exit 1; }
    done
    sort -n "$work/times" | awk -v name="$name" '{ seconds[NR] = $1 } END {
        printf "%-44s %8.3f %8.3f %8.3f\n", name, seconds[int((NR + 1) / 2)], seconds[1], seconds[NR]
    }'
}

shopt -s extglob
render=(render "${first_frame[@]}" -o "$work/first.png")
printf '%-44s %8s %8s %8s\n' "" median least most
measure "first frame, no cache" 1 '*' "${render[@]}"
measure "first frame, warm" 5 '' "${render[@]}"
measure "first frame, without the driver's own cache" 3 '!(brasa)' "${render[@]}"
measure "first frame baked, with no renderer" 3 '' bake "${first_frame[@]}" -o "$work/first.vdb"
measure "Vulkan started, with no device opened" 3 '' devices
measure "the program loaded" 3 '' --version
