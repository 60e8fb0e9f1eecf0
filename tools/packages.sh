# shellcheck shell=bash
# The system packages that each kind of work needs, and how to get them.

# Each line: the group, how to tell that the package is there, and its Debian names, newest first.
packages() {
    cat <<'END'
build     command:cc                     gcc
build     command:c++                    g++
build     header:stdio.h                 libc6-dev
build     command:make                   make
build     command:cmake                  cmake
build     command:pkg-config             pkg-config
build     library:libuv                  libuv1-dev
build     library:libmicrohttpd          libmicrohttpd-dev
build     library:msgpack-c,msgpack      libmsgpack-c-dev libmsgpack-dev
build     library:jansson                libjansson-dev
build     library:assimp                 libassimp-dev
build     library:draco                  libdraco-dev
build     header:meshoptimizer.h         libmeshoptimizer-dev
build     library:qhull_r                libqhull-dev
build     library:zlib                   zlib1g-dev
build     library:libpng                 libpng-dev
build     library:lua5.4,lua-5.4,lua     liblua5.4-dev
test      library:criterion              libcriterion-dev
test      command:git                    git
test      python:msgpack                 python3-msgpack
test      python:numpy                   python3-numpy
test      python:pytest                  python3-pytest
test      python:build.env               python3-build
test      python:pip                     python3-pip
test      python:ensurepip               python3-venv
test      python:setuptools              python3-setuptools
test      python:wheel                   python3-wheel
test      command:node                   nodejs
test      command:npm                    npm
sanitize  command:clang                  clang
sanitize  runtime:fuzzer                 libclang-rt-dev
golden    command:clang                  clang
golden    command:node                   nodejs
golden    command:aarch64-linux-gnu-gcc  gcc-aarch64-linux-gnu
golden    file:/usr/aarch64-linux-gnu/include/stdio.h  libc6-dev-arm64-cross
golden    command:qemu-aarch64           qemu-user
golden    command:musl-gcc               musl-tools
windows   command:cmake                  cmake
windows   command:make                   make
windows   command:pkg-config             pkg-config
windows   command:x86_64-w64-mingw32-gcc  gcc-mingw-w64-x86-64-win32
wine      command:wine                   wine
wine      file:/usr/lib/wine/wine64      wine64
csharp    command:clang                  clang
go        command:go                     golang-go
go        file:/usr/share/gocode/src/github.com/ugorji/go/codec/msgpack.go  golang-github-ugorji-go-codec-dev
wasm      command:clang                  clang
wasm      command:cmake                  cmake
wasm      command:make                   make
wasm      command:wasm-ld                lld
wasm      file:/usr/lib/wasm32-wasi/libc.a  wasi-libc
wasm      runtime:builtins-wasm32        libclang-rt-dev-wasm32
play      command:node                   nodejs
play      command:npm                    npm
browser   command:chromium               chromium
bench     library:bullet                 libbullet-dev
bench     header:embree3/rtcore.h        libembree-dev
deb       command:dpkg-shlibdeps         dpkg-dev
deb       command:file                   file
deb       command:help2man               help2man
deb       command:ninja                  ninja-build
deploy    command:haproxy                haproxy
deploy    command:openssl                openssl
deploy    command:promtool               promtool prometheus
deploy    command:systemd-analyze        systemd
image     command:podman                 podman
image     command:runc                   runc
image     command:mmdebstrap             mmdebstrap
image     command:mandoc                 mandoc
bare      command:git                    git
bare      command:mmdebstrap             mmdebstrap
lint      command:clang-format           clang-format
lint      command:clang-tidy             clang-tidy
lint      command:shellcheck             shellcheck
lint      python:black                   black
lint      python:flake8                  flake8
lint      python:mypy                    mypy
END
}

# Debian's Python packages serve only the system's interpreter.
export PYTHON=${PYTHON:-$(PATH=/usr/bin:$PATH command -v python3 || echo /usr/bin/python3)}

is_present() {
    local name=${1#*:} choice
    case $1 in
    command:*) command -v "$name" ;;
    file:*) test -f "$name" ;;
    header:*) echo "#include <$name>" | cc -E - ;;
    python:*) "$PYTHON" -I -c "import importlib.util as u; assert u.find_spec('$name')" ;;
    runtime:*) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.$name*" ;;
    library:*)
        for choice in ${name//,/ }; do
            pkg-config --exists "$choice" && return
        done
        return 1
        ;;
    esac
} >/dev/null 2>&1

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# The first of these names that apt knows, or else the last.
known_name() {
    while [ $# -gt 1 ] && [ -z "$(apt-cache madison "$1")" ]; do
        shift
    done
    echo "$1"
}

# need GROUP...: installs what is missing on Debian and Ubuntu, and names it elsewhere, or when
# SLIDEBOX_INSTALL_NOTHING is set.
need() {
    local group probe names missing=() chosen=()
    while read -r group probe names; do
        if [[ " $* " == *" $group "* ]] && ! is_present "$probe"; then
            missing+=("$names")
        fi
    done < <(packages)
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ -n "${SLIDEBOX_INSTALL_NOTHING:-}" ] || ! command -v apt-get >/dev/null; then
        echo "Install these, or your system's packages for them, and try again:" >&2
        printf '  %s\n' "${missing[@]%% *}" | sort -u >&2
        exit 1
    fi
    as_root apt-get update -qq
    for names in "${missing[@]}"; do
        # shellcheck disable=SC2086 # Each name is an argument.
        chosen+=("$(known_name $names)")
    done
    echo "Installing ${chosen[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${chosen[@]}" >/dev/null
}

# unpack_source PACKAGE FOLDER: unpacks the upstream source of one of the system's packages. apt
# checks its signature, and keeps its lists in the folder, so the system's own are left alone.
unpack_source() {
    local apt=$2/apt
    local options=(-qq -o Dir::Etc::SourceList="$apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o Dir::State::Lists="$apt/lists" -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)")
    mkdir -p "$apt/lists/partial"
    # Each line of madison is: name | version | address suite/component architecture Packages
    apt-cache madison "$1" |
        sed -En 's|.* ([^ ]+) ([^ /]+)/([^ ]+) [^ ]+ Packages$|deb-src \1 \2 \3|p' |
        sort -u >"$apt/sources.list"
    apt-get "${options[@]}" update
    (cd "$apt" && apt-get "${options[@]}" source --download-only "$(source_name "$1")" >/dev/null)
    tar -xf "$apt"/*.orig.tar.?z --strip-components=1 -C "$2"
    rm -r "$apt"
}

source_name() {
    apt-cache show --no-all-versions "$1" | awk '$1 == "Source:" { print $2 }'
}

# need_from_conda FOLDER COMMAND:PACKAGE...: the same for programs that only conda-forge has in a
# recent version. They go in FOLDER, which joins the PATH.
need_from_conda() {
    local folder=$PWD/$1 pair missing=() action=create
    PATH=$PATH:$folder/bin
    for pair in "${@:2}"; do
        is_present "command:${pair%:*}" || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, or these packages of conda-forge, and try again:" >&2
        printf '  %s\n' "${missing[@]}" >&2
        exit 1
    fi
    echo "Installing ${missing[*]}"
    [ ! -d "$folder/conda-meta" ] || action=install
    micromamba "$action" --yes --quiet --prefix "$folder" \
        --override-channels --channel conda-forge "${missing[@]}"
}
