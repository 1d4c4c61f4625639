#!/bin/sh
# Prints the path of a Python that has Jupyter's clients, and installs Debian's if there is none.
set -eu
find_python() {
	for python in python3 /usr/bin/python3; do
		"$python" -c 'import jupyter_client, nbclient, nbformat, pyflakes' 2>/dev/null && command -v "$python" && exit 0
	done
	return 0
}
find_python
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
{
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		python3-jupyter-client python3-nbclient python3-nbformat python3-pyflakes
} >&2
find_python
echo "Install the Python packages jupyter_client, nbclient, nbformat and pyflakes." >&2
exit 1
