#!/usr/bin/env bash
# A shared library exports the functions that GCC finds in its public headers, and nothing else.
# Usage: exports.sh SOURCE_FOLDER LIBRARY
set -euo pipefail
cd "$(dirname "$0")/../.."

header=$(echo "$1"/include/*.h | tr ' ' '\n' | grep -v _methods)
declared=$(gcc -fsyntax-only -aux-info /dev/stdout -Icore/include -x c "$header" |
    sed -En "s|^/\* $1/include/.*\*/ extern [^(]*[ *](\w+) \(.*|\1|p" | sort)
case $2 in
*.dll) exported=$(x86_64-w64-mingw32-objdump -p "$2" | sed -En 's/^\t\[ *[0-9]+\].* (\w+)$/\1/p' |
    grep -vx RVA) ;;
*) exported=$(nm --dynamic --defined-only --format=just-symbols "$2") ;;
esac
test -n "$declared"
diff <(echo "$declared") <(sort <<<"$exported")
