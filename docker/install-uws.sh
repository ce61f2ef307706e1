#!/bin/sh
# Adds uWebSockets.js to the project in the current folder, for the image. UWEBSOCKETS names another source of it.
set -eu

# Its makers ship it through GitHub alone. Their archive needs no git, unlike the transport's own reference to it.
archive=https://github.com/uNetworking/uWebSockets.js/archive/refs/tags/v20.57.0.tar.gz
npm pkg set "overrides[uWebSockets.js]=${UWEBSOCKETS:-$archive}"

# npm 12 installs nothing from a URL unless it is allowed to. Older versions would not know the flag.
if output=$(npm_config_allow_remote=all npm install --save-prod --omit=dev --ignore-scripts --no-audit --no-fund \
  @colyseus/uwebsockets-transport@0.18.2 uwebsockets-express@2.0.4 2>&1); then
  binary=$(node -p '`uws_linux_${process.arch}_${process.versions.modules}.node`')
  find node_modules/uWebSockets.js -name '*.node' ! -name "$binary" -delete
  exit
fi

echo "$output" >&2
# A host that can't reach GitHub still gets an image. A refusal by npm itself is a fault of this script.
case $output in *'code EALLOW'*) exit 1 ;; esac
echo 'WARNING: uWebSockets.js could not be fetched, so this image will use ws.' >&2
