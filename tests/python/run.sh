#!/usr/bin/env bash
# Runs pytest on a build, in the environment that `./dev test` makes. usage: run.sh BUILD_FOLDER [PYTEST_ARGUMENT...]
set -euo pipefail
tools=${BRASA_PYTHON_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/brasa/python}
[[ -x $tools/bin/pytest ]] || { echo "there is no pytest in $tools; ./dev test installs it" >&2 && exit 1; }
build=$(realpath "$1")
cd "$(dirname "$0")"
BRASA_BUILD=$build PYTHONPATH=$build/python PYTHONDONTWRITEBYTECODE=1 exec "$tools/bin/pytest" -q "${@:2}"
