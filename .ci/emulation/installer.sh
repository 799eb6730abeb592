#!/bin/sh
# usage: installer.sh bookworm|trixie
# Runs the installer twice in a clean Debian root, starts the service's command there, and uninstalls.
set -eu
HERE=$(dirname "$(readlink -f "$0")")
# shellcheck source=.ci/emulation/roots.sh
. "$HERE/roots.sh"
need debootstrap unshare

ROOT=$WORK/installer-$1
fresh_root "$1" "$ROOT"
copy_project "$ROOT"
in_root "$ROOT" /src/.ci/emulation/installer-checks.sh
rm -rf --one-file-system "$ROOT"
echo "The installer passed on $1."
