# shellcheck shell=sh
# Debian roots in a scratch folder. Nothing here installs anything on the machine that runs it.
PROJECT=$(readlink -f "$HERE/../..")
WORK=${EMULATION_DIR:-/var/tmp/tabletop-companion-emulation}

need() {
    [ "$(id -u)" = 0 ] || { echo "Making a Debian root needs root." >&2 && exit 2; }
    for program in "$@"; do
        command -v "$program" >/dev/null || { echo "Install $program first." >&2 && exit 2; }
    done
}

# fresh_root SUITE ROOT
fresh_root() {
    mkdir -p "$WORK"
    if [ ! -d "$WORK/clean-$1" ]; then
        debootstrap --variant=minbase "$1" "$WORK/draft-$1"
        mv "$WORK/draft-$1" "$WORK/clean-$1"
    fi
    rm -rf --one-file-system "$2"
    cp -a "$WORK/clean-$1" "$2"
    printf '#!/bin/sh\nexit 101\n' >"$2/usr/sbin/policy-rc.d"
    chmod +x "$2/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$2/etc/dpkg/dpkg.cfg.d/scratch"
    # Behind a proxy or a cache, pip has to trust what this machine trusts.
    cp /etc/ssl/certs/ca-certificates.crt "$2/etc/ssl-outside.crt"
}

# copy_project ROOT: the project as it is now, at /src.
copy_project() {
    rm -rf --one-file-system "$1/src"
    mkdir "$1/src"
    tar -C "$PROJECT" --exclude=__pycache__ -c pyproject.toml README.md companion hardware vision web systemd \
        .ci/emulation | tar -C "$1/src" -x
}

# in_root ROOT COMMAND...: its mounts and processes end with it.
in_root() {
    inside=$1
    shift
    unshare --mount --pid --fork --kill-child --mount-proc="$inside/proc" chroot "$inside" \
        env -i PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin HOME=/root LANG=C.UTF-8 \
        DEBIAN_FRONTEND=noninteractive PIP_CERT=/etc/ssl-outside.crt "$@"
}
