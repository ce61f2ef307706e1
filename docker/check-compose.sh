#!/bin/sh
# Validates docker-compose.yml with no profile, with each, and with all. Needs Compose, but no Docker engine.
# Without Compose, it installs conda-forge's into a cache folder with micromamba.
set -eu
cd "$(dirname "$0")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/chicane/compose
if docker compose version >/dev/null 2>&1; then
  compose='docker compose'
else
  compose=$cache/bin/docker-compose
  [ -x "$compose" ] || micromamba create --yes --quiet --prefix "$cache" --override-channels -c conda-forge docker-compose
fi

# check PROFILES SERVICES
check() {
  COMPOSE_PROFILES=$1 $compose --env-file /dev/null config --quiet
  services=$(COMPOSE_PROFILES=$1 $compose --env-file /dev/null config --services | LC_ALL=C sort | xargs)
  [ "$services" = "$2" ] || { echo "The profiles '$1' start '$services', not '$2'." >&2; exit 1; }
  echo "ok: ${1:-no profile} starts $services"
}

check '' 'chicane'
check turn 'chicane coturn'
check cluster 'chicane chicane-2 redis'
check postgres 'chicane postgres'
export TCP_BIND=127.0.0.1
check tls 'caddy chicane'
check tls,turn,cluster,postgres 'caddy chicane chicane-2 coturn postgres redis'

passed=$(CHICANE_PASSWORD=from-the-shell COMPOSE_PROFILES=cluster $compose --env-file /dev/null config chicane chicane-2 |
  grep -c from-the-shell || true)
[ "$passed" -ge 2 ] || { echo 'A setting in the shell does not reach both servers.' >&2; exit 1; }
echo 'ok: a setting in the shell reaches both servers'
