#!/usr/bin/env bash
# Prints all that a compiled program relies on in the public C headers, a fact a line: each function's type, each
# enumerator's value, each field's place and type, and the size of each struct that has no struct_size to grow by.
set -euo pipefail
include=$(cd "$(dirname "$0")/../../include" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

for header in "$include"/brasa/*.h; do echo "#include \"$header\""; done >headers.c
"${CC:-gcc}" -aux-info functions.txt -fsyntax-only headers.c
sed -n 's/.*\*\/ extern \(.*[ *]brasa_[a-z0-9_]* (.*\);$/function \1/p' functions.txt

# Statements of our own headers, one a line, become a program that asks the compiler.
"${CC:-gcc}" -E headers.c | awk -v ours="$include" '/^# [0-9]/ { keep = index($0, ours); next } keep' |
    tr -s ' \n' ' ' | sed 's/[;{]/&\n/g' | awk '
    function print_line(format, values) { print "printf(\"" format "\\n\"" values ");" }
    BEGIN { print "#include <stdio.h>\n#include \"headers.c\"\nint main(void) {" }
    { sub(/^ /, "") }
    /^typedef .*\(\*brasa_/ { sub(/;$/, ""); print_line("callback " substr($0, 9), "") }
    /^typedef enum / { in_enum = 1; next }
    /^typedef struct .*\{$/ { owner = $3; grows = 0; next }
    in_enum {
        for (i = 1; i <= NF; ++i) {
            name = $i
            if ($(i - 1) != "=" && sub(/,?$/, "", name) && name ~ /^BRASA_/) print_line("value " name " %d", ", (int)" name)
        }
        in_enum = 0
    }
    owner && /^\}/ {
        if (!grows) print_line("size " owner " %zu", ", sizeof(" owner ")")
        owner = ""
    }
    owner && match($0, /\(\*[a-z_]+\)/) {
        print_line("field " owner " at %zu: " substr($0, 1, length($0) - 1),
                   ", offsetof(" owner ", " substr($0, RSTART + 2, RLENGTH - 3) ")")
        next
    }
    owner {
        count = split(substr($0, 1, length($0) - 1), fields, /, /)
        match(fields[1], /[A-Za-z0-9_]+(\[[^]]*\])*$/)
        type = substr(fields[1], 1, RSTART - 1)
        fields[1] = substr(fields[1], RSTART)
        for (i = 1; i <= count; ++i) {
            name = fields[i]
            sub(/\[.*/, "", name)
            grows = grows || name == "struct_size"
            print_line("field " owner " at %zu: " type fields[i], ", offsetof(" owner ", " name ")")
        }
    }
    END { print "return 0; }" }' >describe.c
"${CC:-gcc}" describe.c -o describe
./describe
