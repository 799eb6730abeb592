#!/bin/sh
# usage: arm.sh PYTHON-ARGUMENTS...
# Runs Debian Bookworm's arm64 Python and libraries on this checkout, under qemu as a Pi 4's Cortex-A72.
set -eu
HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=.ci/emulation/roots.sh
. "$HERE/roots.sh"
ROOT=$WORK/arm64
FROM_APT="click flask numpy opencv pil reportlab waitress"

make_root() {
    need mmdebstrap
    rm -rf --one-file-system "$ROOT"
    mkdir -p "$WORK"
    # Unpacked and never configured, so that no Arm program has to run, and no emulator is registered.
    # shellcheck disable=SC2086
    mmdebstrap --quiet --variant=extract --arch=arm64 --mode=root --skip=check/qemu \
        --include="$(printf 'python3-%s,' $FROM_APT)libopenblas0-pthread" bookworm "$ROOT"
    (cd "$ROOT" && apt-get download -qq qemu-user-static && dpkg -x qemu-user-static_*.deb qemu)
    cp -L "$ROOT/qemu/usr/bin/qemu-aarch64-static" "$ROOT"
    rm -r "${ROOT:?}/qemu" "$ROOT"/*.deb
    # Python takes this script for itself, so that the processes which it starts are emulated too.
    cat >"$ROOT/python" <<SCRIPT
#!/bin/sh
exec "$ROOT/qemu-aarch64-static" -cpu cortex-a72 -L "$ROOT" -0 "$ROOT/python" -E PYTHONHOME="$ROOT/usr" \\
    -E LD_LIBRARY_PATH="$ROOT/usr/lib/aarch64-linux-gnu/openblas-pthread" "$ROOT/usr/bin/python3" "\$@"
SCRIPT
    chmod +x "$ROOT/python"
}

add_wheels() {
    target=$ROOT/usr/local/lib/python3.11/dist-packages
    rm -rf "$target"
    echo "$1" | python3 -m pip install --quiet --target "$target" --requirement /dev/stdin --only-binary=:all: \
        --python-version 3.11 --platform manylinux2014_aarch64 --platform manylinux_2_27_aarch64 \
        --platform manylinux_2_28_aarch64
    rm -r "$target"/numpy* # Debian's own is used
    echo "$1" >"$ROOT/wheels.txt"
}

[ -x "$ROOT/python" ] || make_root
# LiteRT crashes on the host's x86 description of its processors. qemu prefers a file in the root.
mkdir -p "$ROOT/proc"
for core in $(seq 0 $(($(getconf _NPROCESSORS_CONF) - 1))); do
    printf 'processor\t: %s\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\n' "$core"
    printf 'CPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n\n'
done >"$ROOT/proc/cpuinfo"
wheels=$(sed -n '/^dependencies/,/^]/s/^ *"\(.*\)",$/\1/p' "$PROJECT/pyproject.toml" |
    grep -Ev "^($(echo "$FROM_APT" | tr ' ' '|'))" && printf '%s\n' pytest 'numpy<1.25')
[ "$wheels" = "$(cat "$ROOT/wheels.txt" 2>/dev/null)" ] || add_wheels "$wheels"
cd "$PROJECT"
PYTHONPATH=$PROJECT OPENBLAS_NUM_THREADS=1 exec "$ROOT/python" "$@"
