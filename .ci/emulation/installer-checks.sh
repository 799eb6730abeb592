#!/bin/sh
# Runs inside the root that installer.sh made.
set -eux
[ -e /etc/ssl-outside.crt ] || { echo "Run installer.sh, which makes a root for this." >&2 && exit 2; }
# shellcheck source=systemd/places.sh
. /src/systemd/places.sh

as_owner() {
    (cd /home/owner && SUDO_UID=1000 SUDO_GID=1000 "$@")
}

fingerprint() {
    find "$DATA" "$HOTSPOT_PROFILE" "$DEFAULTS" /usr/lib/python3/dist-packages/numpy -type f ! -name '*.pyc' \
        -exec sha256sum {} + | sort | sha256sum
}

# The unit's own command, as its user, on a network that exists only for this check.
start_the_service() {
    command=$(sed -n 's/^ExecStart=//p' "$UNITS/$NAME.service")
    COMPANION_HOME=$DATA COMPANION_MODELS=$MODELS COMPANION_PORT=8080 unshare --net sh -ec "
        ip link set lo up
        setpriv --reuid $NAME --regid $NAME --init-groups $command &
        timeout 120 sh -c 'until busybox wget -qO- 127.0.0.1:8080/api/view; do sleep 1; done'
        busybox wget -qO- 127.0.0.1:8080/ | grep -qi '<html'
        companion doctor
        kill \$!
        wait \$!"
}

rm -rf /home/owner
id owner || useradd --uid 1000 owner
install -d -o owner -g owner /home/owner
chmod 700 /home/owner

as_owner /src/systemd/install.sh
as_owner /src/systemd/install.sh --hotspot
apt-get install -y -qq --no-install-recommends busybox iproute2
start_the_service
# LiteRT runs beside the system's numpy.
COMPANION_MODELS=$MODELS "$PROGRAM/current/bin/python" -I -c 'import vision.hands.models as m; assert m.load_models()'

as_owner companion deck export builtin --out deck.zip
as_owner companion deck import /home/owner/deck.zip
as_owner companion doctor --camera none --report
grep 'ms a frame' /home/owner/companion-report.txt
[ "$(cd /home/owner && stat -c %U deck.zip join-card.pdf companion-report.txt | uniq)" = owner ]
[ -z "$(find "$DATA" ! -user "$NAME")" ]

before=$(fingerprint)
# This time picamera2 is there and does not load, as beside an old libcamera.
broken=/usr/lib/python3/dist-packages/picamera2.py
echo 'raise ImportError("undefined symbol")' >$broken
as_owner /src/systemd/install.sh 2>/tmp/complaints
rm $broken
grep 'apt full-upgrade' /tmp/complaints
[ "$(fingerprint)" = "$before" ]
[ "$(find "$PROGRAM/releases" -mindepth 1 -maxdepth 1 | wc -l)" = 1 ]
[ -z "$(find "$PROGRAM" -type d \( -name 'numpy*' -o -name cv2 \))" ]
systemd-analyze verify --recursive-errors=no "$UNITS/$NAME.service" "$UNITS/$NAME-hotspot.service"
systemd-analyze security --offline=true --threshold=30 "$UNITS/$NAME.service" | tail -n 1
start_the_service

"$PROGRAM/uninstall.sh"
[ -z "$(find /etc /opt /usr/local -name '*companion*' ! -path "$DEFAULTS")" ]
[ -s "$DATA/access.json" ]
/src/systemd/uninstall.sh --purge
[ ! -e "$DATA" ]
if id "$NAME"; then exit 1; fi
