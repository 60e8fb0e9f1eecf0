#!/usr/bin/env bash
# The core calls only those functions of libm whose results are the same in every C library.
# `round` is not one: that of mingw-w64 is wrong just below a half.
# Usage: math.sh LIBRARY
set -euo pipefail

names() {
    nm --dynamic --format=just-symbols --without-symbol-versions "$@" | sort -u
}

libm=$(names --defined-only "$(cc -print-file-name=libm.so.6)")
called=$(comm -12 <(echo "$libm") <(names --undefined-only "$1"))
grep -qx sin <<<"$libm"
if grep -Evx '|(ceil|copysign|fabs|floor|frexp|ldexp|sqrt|trunc)f?' <<<"$called"; then
    echo "Those may give other bits on other systems." >&2
    exit 1
fi
