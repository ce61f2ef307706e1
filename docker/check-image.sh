#!/bin/bash
# Builds docker/Dockerfile with buildah, starts the image, and races bots against it. Needs root, but no Docker engine.
#
#   BASE         the base image. By default a stand-in for node:24-trixie-slim is made, with mmdebstrap and
#                micromamba, so that no image registry is needed
#   UWEBSOCKETS  where uWebSockets.js comes from, if its makers' archive is out of reach
set -euo pipefail
cd "$(dirname "$0")/.."

work=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; wait; rm -rf "$work"' EXIT
export BUILDAH_ISOLATION=chroot BUILDAH_FORMAT=docker
buildah=(buildah --storage-driver vfs --root "$work/images" --runroot "$work/run")
fail() { echo "FAILED: $*" >&2; exit 1; }

make_stand_in() {
  local mirror container root
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  container=$("${buildah[@]}" from scratch)
  root=$("${buildah[@]}" mount "$container")
  mmdebstrap --quiet --variant=minbase trixie "$root" "$mirror"
  micromamba create --yes --quiet --always-copy --prefix "$root/opt/node" --relocate-prefix /opt/node \
    --override-channels -c conda-forge nodejs=24
  chroot "$root" useradd --uid 1000 --create-home node
  "${buildah[@]}" config --env PATH=/opt/node/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  "${buildah[@]}" commit --quiet --rm "$container" stand-in
}
[ -n "${BASE:-}" ] || make_stand_in

# npm in the build reaches its registry as npm on this machine does. Mounts leave nothing in the image.
certificates=/etc/ssl/certs/ca-certificates.crt
printf 'registry=%s\ncafile=/run/ca.crt\n' "$(npm config get registry)" >"$work/npmrc"
"${buildah[@]}" build --file docker/Dockerfile --tag chicane --network host \
  --build-arg "BASE=${BASE:-localhost/stand-in}" ${UWEBSOCKETS:+--build-arg "UWEBSOCKETS=$UWEBSOCKETS"} \
  --volume "$work/npmrc:/root/.npmrc:ro" --volume "${NODE_EXTRA_CA_CERTS:-$certificates}:/run/ca.crt:ro" .

container=$("${buildah[@]}" from --pull-never chicane)
config() { "${buildah[@]}" inspect --type image --format "{{range .Docker.Config.$1}}{{.}} {{end}}" chicane; }
port=${CHICANE_PORT:-2567}
inside=("${buildah[@]}" run --network host --env CHICANE_HOST=127.0.0.1 --env "CHICANE_PORT=$port"
  --env "CHICANE_UDP_PORT=${CHICANE_UDP_PORT:-2568}" "$container" --)
read -ra start <<<"$(config Entrypoint) $(config Cmd)"
read -ra health <<<"$(config Healthcheck.Test)"

[ "$("${inside[@]}" id -u)" != 0 ] || fail 'the image runs as root'
! "${inside[@]}" "${health[@]:1}" 2>/dev/null || fail "the health check passes before the start: is port $port taken?"
"${inside[@]}" "${start[@]}" >"$work/log" 2>&1 &
runner=$!
server=$runner
for _ in $(seq 60); do grep -q 'is ready' "$work/log" && break; sleep 0.5; done
cat "$work/log"
server=$(grep -om1 '"pid":[0-9]*' "$work/log" | cut -d: -f2)

"${inside[@]}" "${health[@]:1}" || fail 'the health check fails'
grep -q '"websocket":"uws"' "$work/log" || fail 'the image does not run on uWebSockets.js'
curl -fsS "http://127.0.0.1:$port/" | grep -q '<script' || fail 'the game is not served'
"${inside[@]}" chicane bots --url "http://127.0.0.1:$port" --count 4 --laps 1 --track sprint --transport udp --json |
  node -e '
    const { players } = JSON.parse(fs.readFileSync(0));
    process.exitCode = players.filter((bot) => bot.finished && bot.transport === "udp").length === 4 ? 0 : 1;
  ' || fail 'four bots did not finish by UDP'
curl -fsS "http://127.0.0.1:$port/api/results" | grep -q '"track":"sprint"' || fail 'the result was not stored'
"${inside[@]}" test -s /data/results.db || fail 'the result is not in the volume'

kill "$server"
server=
wait "$runner" || fail 'SIGTERM did not end in exit status 0'
echo 'ok: the image is healthy, not root and on uWebSockets.js; four bots finished by UDP; it stopped cleanly.'
