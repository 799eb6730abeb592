# shellcheck shell=sh disable=SC2034
# Where an installation keeps things. Read by the installer, the uninstaller and the wrapper.
NAME=tabletop-companion
PROGRAM=/opt/$NAME
MODELS=$PROGRAM/models
DATA=/var/lib/$NAME
DEFAULTS=/etc/default/$NAME
UNITS=/etc/systemd/system
POLKIT_RULE=/etc/polkit-1/rules.d/50-$NAME.rules
HOTSPOT_PROFILE=/etc/NetworkManager/system-connections/$NAME.nmconnection
# Numbered to override Raspberry Pi OS's own 40-rpi-volatile-storage.conf.
JOURNAL_SETTINGS=/etc/systemd/journald.conf.d/80-$NAME.conf
WIFI_SETTINGS=/etc/NetworkManager/conf.d/80-$NAME.conf
WRAPPER=/usr/local/bin/companion

fail() {
    echo "${0##*/}: $*" >&2
    exit 2
}

need_root() {
    [ "$(id -u)" = 0 ] || fail "run it with sudo"
}

# The file is systemd's, and must not be run as a script: a password in it may hold a $ or a backtick.
port_in() {
    port=$(sed -n 's/^[[:blank:]]*COMPANION_PORT[[:blank:]]*=[^0-9]*\([0-9]*\).*/\1/p' "$1" 2>/dev/null | tail -n 1)
    echo "${port:-80}"
}

# False while an image is being prepared in a chroot.
systemd_is_running() {
    [ -d /run/systemd/system ]
}

remove_unit() {
    [ -e "$UNITS/$1" ] || return 0
    if systemd_is_running; then systemctl stop "$1"; fi
    systemctl --quiet disable "$1"
    rm "$UNITS/$1"
}

reload_networks() {
    if systemd_is_running && systemctl --quiet is-active NetworkManager; then nmcli connection reload; fi
}

remove_hotspot() {
    remove_unit "$NAME-hotspot.service"
    if [ -e "$HOTSPOT_PROFILE" ]; then
        rm "$HOTSPOT_PROFILE"
        reload_networks
    fi
}
