#!/bin/sh
# Installs Chromium with the system's package manager, unless tabrepl finds a browser already.
set -u
tabrepl=$1
# Installing would not put right a path that was given.
[ -z "${TABREPL_CHROME:-}" ] || exec "$tabrepl" chrome --path >/dev/null
"$tabrepl" chrome --path >/dev/null 2>&1 && exit 0

echo "No Chrome, Chromium, Edge or Brave was found: installing one." >&2
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if command -v brew >/dev/null; then
	brew install --cask google-chrome
# Ubuntu's package is a snap, which cannot reach a profile in a hidden folder.
elif [ -f /etc/debian_version ] && ! grep -qi ubuntu /etc/os-release; then
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium
elif command -v dnf >/dev/null; then
	$sudo dnf install -y chromium
elif command -v pacman >/dev/null; then
	$sudo pacman -S --noconfirm chromium
elif command -v apk >/dev/null; then
	$sudo apk add chromium
fi

"$tabrepl" chrome --path >/dev/null 2>&1 && exit 0
echo "No browser was installed. Run '$tabrepl install' for Chrome for Testing, or install Google Chrome." >&2
exit 1
