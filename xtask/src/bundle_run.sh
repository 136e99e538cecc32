#!/bin/sh
# Runs a bundled program:  ./run swarm --headless --png swarm.png   or   ./run tests/NAME
# MASSDRAW_VALIDATION=1 turns the validation layer on.
set -eu

bundle=$(cd "$(dirname "$0")" && pwd)
# Unpacked elsewhere, so that the bundle stays small and may be read-only.
unpacked=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/massdraw-bundle
checksum=$(cksum <"$bundle/programs.tar.xz")
if [ "$checksum" != "$(cat "$unpacked/checksum" 2>/dev/null)" ]; then
    rm -rf "$unpacked"
    mkdir -p "$unpacked"
    tar -xJf "$bundle/programs.tar.xz" -C "$unpacked"
    echo "$checksum" >"$unpacked/checksum"
fi

if [ ! -f "$unpacked/bin/${1:-}" ]; then
    echo "usage: $0 PROGRAM [ARGUMENT]..., where PROGRAM is one of:" >&2
    find "$unpacked/bin" -type f -perm -u+x -printf '  %P\n' | sort >&2
    exit 2
fi
program=$unpacked/bin/$1
shift

export LD_LIBRARY_PATH="$unpacked/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
# The machine's own loader is the better match for its driver.
if ! PATH=$PATH:/sbin ldconfig -p | grep -q 'libvulkan\.so\.1'; then
    LD_LIBRARY_PATH=$LD_LIBRARY_PATH:$unpacked/loader
fi
export VK_LAYER_PATH="$unpacked/layers${VK_LAYER_PATH:+:$VK_LAYER_PATH}"
if [ -d "$bundle/models" ]; then
    export MASSDRAW_MODELS="$bundle/models"
fi
exec "$program" "$@"
