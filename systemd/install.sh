#!/bin/sh
# Installs or upgrades Tabletop Companion as a service. Running it again is safe, and keeps all data.
set -eu
umask 022
HERE=$(dirname "$(readlink -f "$0")")
SOURCE=$(dirname "$HERE")
# shellcheck source=systemd/places.sh
. "$HERE/places.sh"

USAGE="usage: sudo systemd/install.sh [--hotspot | --no-hotspot]"
PYTHON=/usr/bin/python3
# Everything compiled comes from apt, so that it matches the numpy that picamera2 was built for.
PACKAGES="python3-venv python3-setuptools python3-wheel python3-numpy python3-opencv python3-pil
    python3-charset-normalizer python3-click python3-flask python3-platformdirs python3-reportlab
    python3-segno python3-tomli-w python3-tomlkit python3-waitress
    avahi-daemon ca-certificates dbus polkitd systemd"
# Without it numpy falls back on the reference BLAS, and reads cards several times slower.
PACKAGES="$PACKAGES libopenblas0-pthread"
# The box's voice, and its way to a speaker.
PACKAGES="$PACKAGES espeak-ng alsa-utils"
# Only Raspberry Pi's own archive has all of these.
PI_PACKAGES="python3-picamera2 python3-lgpio python3-gpiozero"
HOTSPOT_PACKAGES="network-manager dnsmasq-base wpasupplicant"
HOTSPOT_ADDRESS=10.42.0.1

step() {
    printf '\n== %s\n' "$*"
}

check_system() {
    need_root
    [ -f "$SOURCE/pyproject.toml" ] || fail "run it from a whole copy of the project"
    # shellcheck source=/dev/null
    release=$(. /etc/os-release && echo "${VERSION_CODENAME:-unknown}")
    case $release in
        bookworm | trixie) ;;
        *) fail "this needs Raspberry Pi OS Bookworm or Trixie, and this system is $release" ;;
    esac
    exec 9>"/run/$NAME-install.lock"
    flock --nonblock 9 || fail "another installation is running"
}

install_packages() {
    step "System packages"
    apt-get update -qq || echo "The package lists could not be updated; using those already here."
    wanted=$PACKAGES
    if apt-cache show python3-picamera2 >/dev/null 2>&1; then
        wanted="$wanted $PI_PACKAGES"
    else
        echo "This system's archive has no picamera2, so only a USB webcam will work."
    fi
    if [ "$hotspot" = on ]; then wanted="$wanted $HOTSPOT_PACKAGES"; fi
    # A new Pi runs apt by itself for its first minutes.
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends --no-upgrade \
        -o DPkg::Lock::Timeout=300 $wanted 9>&-
}

make_user() {
    groupadd --force --system gpio
    getent passwd "$NAME" >/dev/null ||
        useradd --system --user-group --home-dir "$DATA" --no-create-home --shell /usr/sbin/nologin "$NAME"
    usermod --append --groups video,gpio,audio "$NAME"
    install -d -m 700 "$DATA"
    # A backup may have been restored by root.
    chown -R -h "$NAME:" "$DATA"
}

# Beside the running version, which stays untouched until the new one is known to load.
build_release() {
    step "The program"
    install -d "$PROGRAM/releases"
    new=$(mktemp -d "$PROGRAM/releases/XXXXXX")
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch" "$new"' EXIT
    trap 'exit 130' INT TERM HUP
    chmod 755 "$new"
    $PYTHON -m venv --system-site-packages "$new"
    # From a copy, so that the build leaves nothing of root's in the checkout.
    (cd "$SOURCE" && cp -r pyproject.toml README.md companion hardware vision web "$scratch")
    find "$SOURCE" -maxdepth 1 -name 'LICENSE*' -exec cp {} "$scratch" ';'
    $PYTHON -I "$HERE/requirements.py" "$scratch/pyproject.toml" >"$scratch/requirements.txt"
    [ ! -e "$DATA/voice.onnx" ] || echo "piper-tts>=1.3" >>"$scratch/requirements.txt"
    pip="$new/bin/python -I -m pip install --quiet --no-cache-dir --disable-pip-version-check"
    grep -v litert "$scratch/requirements.txt" | $pip --only-binary=:all: --requirement /dev/stdin
    # A 32-bit system on a 64-bit kernel passes for one that LiteRT is built for.
    $pip --only-binary=:all: --requirement "$scratch/requirements.txt" || echo "Going on without LiteRT."
    $pip --no-deps --no-build-isolation --no-index "$scratch"
    numpy='import numpy; print(numpy.__file__)'
    [ "$("$new/bin/python" -I -c "$numpy")" = "$($PYTHON -I -c "$numpy")" ] ||
        fail "a package brought its own numpy, which would break the camera; nothing was changed"
    "$new/bin/python" -I -c 'import cv2, gpiozero, companion.cli.serve' ||
        fail "the new version does not load; nothing was changed"
    # Not fatal: it says what is missing, and cards are refereed all the same.
    COMPANION_MODELS=$MODELS PIP_NO_CACHE_DIR=1 "$new/bin/python" -I -m companion models || true
    rm -rf "$scratch"
    trap - EXIT
}

switch_release() {
    step "The service"
    install -m 644 "$HERE/places.sh" "$HERE/start.py" "$HERE/join_card.py" "$PROGRAM"
    install -m 755 "$HERE/uninstall.sh" "$PROGRAM"
    install -D -m 755 "$HERE/companion" "$WRAPPER"
    install -m 644 "$HERE/$NAME.service" "$UNITS"
    install -D -m 644 "$HERE/50-$NAME.rules" "$POLKIT_RULE"
    install -D -m 644 "$HERE/journal.conf" "$JOURNAL_SETTINGS"
    install -D -m 644 "$HERE/wifi.conf" "$WIFI_SETTINGS"
    [ -e "$DEFAULTS" ] || cp "$HERE/defaults" "$DEFAULTS"
    chmod 600 "$DEFAULTS" # It may hold a stream's password.
    # On the card before anything points at it, in case the power goes.
    sync --file-system "$new"
    if systemd_is_running; then
        systemctl daemon-reload
        systemctl restart systemd-journald && journalctl --flush
        systemctl stop "$NAME"
    fi
    ln -sfn "$new" "$PROGRAM/next"
    mv -T "$PROGRAM/next" "$PROGRAM/current"
    find "$PROGRAM/releases" -mindepth 1 -maxdepth 1 ! -path "$new" -exec rm -rf {} +
    systemctl --quiet enable "$NAME"
}

# The profile is made once, so that the password on a printed join card stays right.
add_hotspot() {
    step "The hotspot"
    if [ ! -s "$HOTSPOT_PROFILE" ]; then
        password=$(LC_ALL=C tr -dc 'a-hjkmnp-z2-9' </dev/urandom | head -c 12)
        # No protected management frames: with them, many phones cannot join the Pi's own radio.
        profile=$(nmcli --offline connection add type wifi con-name "$NAME" autoconnect no \
            ssid "Tabletop Companion" wifi.mode ap wifi.band bg \
            wifi-sec.key-mgmt wpa-psk wifi-sec.proto rsn wifi-sec.pairwise ccmp wifi-sec.group ccmp \
            wifi-sec.pmf disable wifi-sec.psk "$password" \
            ipv4.method shared ipv4.addresses "$HOTSPOT_ADDRESS/24" ipv6.method disabled)
        (umask 077 && echo "$profile" >"$HOTSPOT_PROFILE")
        reload_networks
    fi
    install -m 644 "$HERE/$NAME-hotspot.service" "$UNITS"
    systemctl --quiet enable "$NAME-hotspot"
}

start_service() {
    if ! systemd_is_running; then
        echo "systemd is not running here, so the service starts at the next boot."
    elif ! systemctl start "$NAME"; then
        journalctl --unit "$NAME" --lines 15 --no-pager >&2
        fail "the service did not start; run: companion doctor"
    fi
}

# Not fatal: a webcam, the die and the timer work without it.
try_camera_library() {
    problem=$("$PROGRAM/current/bin/python" -I -c 'import picamera2' 2>&1) && return
    case $problem in *"No module named 'picamera2'"*) return 0 ;; esac
    printf '\nThe camera module will not work yet, because picamera2 does not load:\n  %s\n' \
        "$(echo "$problem" | tail -n 1)" >&2
    echo "Run: sudo apt update && sudo apt full-upgrade, then restart the Pi." >&2
}

hotspot=unchanged
for option in "$@"; do
    case $option in
        --hotspot) hotspot=on ;;
        --no-hotspot) hotspot=off ;;
        -h | --help) echo "$USAGE" && exit ;;
        *) fail "unknown option $option; $USAGE" ;;
    esac
done
if [ $hotspot = unchanged ] && [ -e "$HOTSPOT_PROFILE" ]; then hotspot=on; fi

check_system
install_packages
make_user
build_release
switch_release
start_service
if [ $hotspot = on ]; then add_hotspot; else remove_hotspot; fi
step "Installed"
"$WRAPPER" join-card
try_camera_library
