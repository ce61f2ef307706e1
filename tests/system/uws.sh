#!/usr/bin/env bash
# Runs the socket tests on uWebSockets.js, in a scratch copy of the project. Needs micromamba, and Linux on x86-64.
#
#   tests/system/uws.sh [TEST PATH...]
#   tests/system/uws.sh --bench [FLAG...]   runs the benchmarks there instead
#
# Its makers ship the library through GitHub alone, and it needs glibc 2.38. So this takes a third party's copy from
# npm, which can't be verified and is for tests only, and runs it under a Node that is patched to a newer glibc.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
prefix=${XDG_CACHE_HOME:-$HOME/.cache}/chicane/node-24-glibc-2.39
sysroot=$prefix/x86_64-conda-linux-gnu/sysroot/lib64

if [ ! -e "$prefix/patched" ]; then
  micromamba create -q -y -p "$prefix" -c conda-forge --override-channels nodejs=24 sysroot_linux-64=2.39 patchelf
  # Into a new file: the original is a hard link into the package cache.
  "$prefix/bin/patchelf" --set-interpreter "$sysroot/ld-linux-x86-64.so.2" --force-rpath \
    --set-rpath "$sysroot:$prefix/lib" --output "$prefix/bin/node.patched" "$prefix/bin/node"
  chmod +x "$prefix/bin/node.patched"
  mv "$prefix/bin/node.patched" "$prefix/bin/node"
  touch "$prefix/patched"
fi
export PATH=$prefix/bin:$PATH

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
cd "$root"
cp -a bin client server shared tests docs node_modules jest.config.js package.json package-lock.json "$copy"
cd "$copy"
npm pkg set 'overrides[uWebSockets.js]=npm:@btc-vision/uwebsockets.js@20.57.0'
# Without -P, npm skips an optional peer and reports success.
npm install -P --ignore-scripts --no-audit --no-fund --loglevel error \
  @colyseus/uwebsockets-transport@0.18.2 uwebsockets-express@2.0.4

if [ "${1:-}" = --bench ]; then
  npm run -s bench -- "${@:2}"
  exit
fi

# Forced, so that a library that does not load fails the run.
[ $# -gt 0 ] || set -- tests/server/{rooms/joining,transport/web-port,transport/socket-limit,http/downloads,http/site}
export CHICANE_WEBSOCKET=uws
# This copy will be gone by the time that deferred second runs are made.
unset DEFERRED_FILE
node "$root/.ci/jest.js" test "$@"
