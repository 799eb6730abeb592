#!/bin/sh
# Runs in the guest at boot. The camera is left out: the checks plug it in later.
set -eu

# The header is chip 1, which no version of gpiozero would guess.
modprobe gpio-sim
cd /sys/kernel/config/gpio-sim
mkdir -p pi/bank0 pi/bank1
echo gpio-brcmstb >pi/bank0/label
echo pinctrl-rp1 >pi/bank1/label
echo 54 >pi/bank1/num_lines
echo 1 >pi/live

printf 'Revision\t: c04170\nModel\t\t: Raspberry Pi 5 Model B Rev 1.0\n' | cat /proc/cpuinfo - >/run/cpuinfo
mount --bind /run/cpuinfo /proc/cpuinfo

# Two radios: the box's, and a phone's in a network of its own.
modprobe mac80211_hwsim radios=2
udevadm settle
ip netns add phone
iw phy phy1 set netns name phone
