#!/usr/bin/env bash
# Checks every #include against the Layout table of docs/architecture.md. usage: layout.sh SOURCE_DIR
set -euo pipefail
cd "$1"

folders=$(sed -n '/^## Layout/,/^## /s/^| `\([^`]*\)` |.*/\1/p' docs/architecture.md)
for_kernels=$(sed -n 's|^// For kernels: ||p' src/api/for_tools.hpp | xargs)

grep -rH '^ *# *include' include src bench apps bindings | awk -v folders="$folders" -v for_kernels=" $for_kernels " '
function row_of(path,    row) {
    for (row = 1; row <= rows; row++) if (index(path, folder[row] "/") == 1) return row
    return 0
}
function exists(path,    line, found) {
    if (path !~ /\./) return 0  # <new> and the like, which could be taken for folders
    found = (getline line < path) >= 0
    close(path)
    return found
}
function complain(why) {
    print file " includes " name ": " why
    failed = 1
}
BEGIN {
    rows = split(folders, folder, "\n")
    first_private = row_of("src/gpu/")
    last_private = row_of("src/conformance/")
    os = row_of("src/os/")
}
{
    split($0, parts, /[:<>"]/)
    file = parts[1]
    name = parts[3]
    from = row_of(file)
    to = exists("src/" name) ? row_of("src/" name) : exists("include/" name) ? row_of("include/" name) : row_of(name)
    between_folders += to > 0 && to != from
    is_offered = name == "api/for_tools.hpp" || (file !~ /pp$/ && index(for_kernels, " " name " "))
    is_system = name ~ /^(sys\/|(unistd|fcntl|spawn|signal|dlfcn|pthread|windows)\.h$|csignal$)/

    if (!from) complain("its folder is not in the table")
    else if (name ~ /^\.\.\// && from > 1) complain("name it from src/, so that its folder shows")
    else if (to > from) complain(folder[to] " lies below " folder[from])
    else if (from >= os && to >= first_private && to <= last_private && !is_offered)
        complain("the tools reach the library only through api/for_tools.hpp")
    else if (name ~ /vulkan|^volk|brasa_(render|state)\.h/ && from > 1 && file !~ /vulkan|^src\/host\//) complain("only its back end and src/host know Vulkan")
    # This benchmark is not shipped, and measures processes as the system sees them.
    else if (is_system && from != os && file != "bench/sprite_bench.cpp") complain("only src/os knows the system")
}
END {
    if (!(first_private && last_private && os && between_folders)) {
        print "the table or the sources could not be read"
        failed = 1
    }
    exit failed
}'
