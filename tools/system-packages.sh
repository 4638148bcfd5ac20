#!/bin/sh
# Installs Debian packages for the tests. Elsewhere, it says what to install.
set -eu
if ! command -v apt-get >/dev/null; then
  echo "Please install with your system's package manager: $*" >&2
  exit 1
fi
if [ "$(id -u)" = 0 ]; then as_root=""; else as_root="sudo"; fi
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
