#!/bin/sh
# On Debian and Ubuntu, installs whichever of Qt's libraries and of the named packages are missing.
set -eu
command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || exit 0

installed() { dpkg-query -W -f '${Status}\n' "$1" 2>/dev/null | grep -q 'ok installed'; }

missing=""
for package in $(cat "$(dirname "$0")/../svmviz/gui/debian-packages.txt") "$@"; do
    installed "$package" || installed "${package}t64" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

echo "Installing system packages:$missing"
sudo=""
[ "$(id -u)" = 0 ] || sudo=sudo
$sudo apt-get update -qq || true
# shellcheck disable=SC2086
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
