# `docker compose up -d` needs no edits. Settings go in a file named .env beside this one: see docs/hosting.md.
name: chicane

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

# A name with no value passes on the variable of that name, from the shell or from .env, if it is set.
# Generated from server/config/settings.ts by `UPDATE_DOCS=1 npm test -- settings-doc`.
x-settings: &settings
  CHICANE_CONFIG:
  CHICANE_NAME:
  CHICANE_MOTD:
  CHICANE_PASSWORD:
  CHICANE_TRACKS:
  CHICANE_LAPS:
  CHICANE_BOTS:
  CHICANE_BOT_SKILL:
  CHICANE_RULES:
  CHICANE_TRACK_LIMITS:
  CHICANE_CHAT:
  CHICANE_SNAPSHOT_HZ:
  CHICANE_LAG_LIMIT_MS:
  CHICANE_HOST:
  CHICANE_PORT:
  CHICANE_UDP_PORT:
  CHICANE_PUBLIC_HOST:
  CHICANE_PUBLIC_PORT:
  CHICANE_PUBLIC_UDP_PORT:
  CHICANE_TRUSTED_PROXY:
  CHICANE_PATH_PREFIX:
  CHICANE_ICE_SERVERS:
  CHICANE_WEBSOCKET:
  CHICANE_LAN:
  CHICANE_REDIS_URL:
  CHICANE_DATA_DIR:
  CHICANE_DATABASE_URL:
  CHICANE_REPLAY_STORAGE_MB:
  CHICANE_PRIVATE_RESULTS:
  CHICANE_PRIVATE_METRICS:
  CHICANE_ADMIN_TOKEN:
  CHICANE_WEBHOOK_URL:
  CHICANE_DRAIN_S:
  CHICANE_LOG_LEVEL:
  CHICANE_MAX_ROOMS:
  CHICANE_MAX_ROOMS_PER_ADDRESS:
  CHICANE_MAX_SEATS:
  CHICANE_MAX_SEATS_PER_ADDRESS:
  CHICANE_IDLE_SEAT_S:
  CHICANE_MAX_SOCKETS:
  CHICANE_MAX_SOCKETS_PER_ADDRESS:
  CHICANE_MAX_BODY_BYTES:
  CHICANE_MAX_MESSAGE_BYTES:
  CHICANE_MAX_MESSAGES_PER_S:
  CHICANE_MAX_RELAY_BYTES_PER_S:
  CHICANE_MAX_BACKLOG_BYTES:
  CHICANE_MAX_GUESSES_PER_MINUTE:

x-server: &server
  <<: *service
  build: { context: ., dockerfile: docker/Dockerfile }
  # So that a misspelt name in it is refused, and not ignored.
  env_file: [{ path: .env, required: false }]
  volumes: ["data:/data"]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: { condition: service_healthy, required: false }
    postgres: { condition: service_healthy, required: false }

services:
  chicane:
    <<: *server
    environment:
      <<: *settings
      CHICANE_PORT: ${CHICANE_PORT:-2567}
      CHICANE_UDP_PORT: ${CHICANE_UDP_PORT:-2568}
    ports:
      - "${TCP_BIND:+${TCP_BIND}:}${CHICANE_PORT:-2567}:${CHICANE_PORT:-2567}"
      - "${CHICANE_UDP_PORT:-2568}:${CHICANE_UDP_PORT:-2568}/udp"

  caddy:
    <<: *service
    profiles: [tls]
    image: caddy:2-alpine
    environment:
      CHICANE_PUBLIC_HOST: ${CHICANE_PUBLIC_HOST:-localhost}
      CHICANE_PORT: ${CHICANE_PORT:-2567}
    ports: ["80:80", "443:443"]
    volumes: ["./docker/Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]

  coturn:
    <<: *service
    profiles: [turn]
    image: coturn/coturn:4.17.2
    # It relays on a range of ports, and must see each player's own address.
    network_mode: host
    environment:
      TURN_PASSWORD: ${TURN_PASSWORD:-}
      TURN_EXTERNAL_IP: ${TURN_EXTERNAL_IP:-}
    entrypoint:
      - sh
      - -c
      - >-
        exec turnserver -c /etc/chicane-turn.conf --user "chicane:$${TURN_PASSWORD:?set it in .env}"
        $${TURN_EXTERNAL_IP:+"--external-ip=$$TURN_EXTERNAL_IP"}
    volumes: ["./docker/turnserver.conf:/etc/chicane-turn.conf:ro"]

  chicane-2:
    <<: *server
    profiles: [cluster]
    environment:
      <<: *settings
      CHICANE_PORT: 2569
      CHICANE_UDP_PORT: 2570
      CHICANE_PUBLIC_UDP_PORT: 2570
      # Lets the `tls` profile serve both servers under one name.
      CHICANE_PATH_PREFIX: /second
    ports: ["${TCP_BIND:+${TCP_BIND}:}2569:2569", "2570:2570/udp"]

  redis:
    <<: *service
    profiles: [cluster]
    image: redis:7-alpine
    # It holds only the list of rooms, which the servers write again after a restart.
    command: [redis-server, --save, ""]
    healthcheck: { test: [CMD, redis-cli, ping], interval: 5s }

  postgres:
    <<: *service
    profiles: [postgres]
    image: postgres:17-alpine
    # It publishes no port. The image refuses to start without a password.
    environment:
      POSTGRES_USER: chicane
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["database:/var/lib/postgresql/data"]
    # By TCP, since the image's first start runs a temporary server that listens only on a Unix socket.
    healthcheck: { test: [CMD, pg_isready, --host, 127.0.0.1, --username, chicane], interval: 5s, start_period: 60s }

networks:
  default:
    # Without IPv6 here, Docker passes IPv6 players on from its gateway's address, and they all count as one.
    enable_ipv6: ${IPV6:-true}
    # Docker Engine picks a subnet by itself only from version 27.
    ipam: { config: [{ subnet: "${IPV6_SUBNET:-fd5c:41ca:9e07::/64}" }] }

volumes:
  data:
  database:
  certificates:
