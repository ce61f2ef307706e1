# `docker compose up -d` needs no edits. Settings go in a file named .env beside this one: see docs/hosting.md.
name: chicane

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-server: &server
  <<: *service
  build: { context: ., dockerfile: docker/Dockerfile }
  env_file: [{ path: .env, required: false }]
  volumes: ["data:/data"]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: { condition: service_healthy, required: false }

services:
  chicane:
    <<: *server
    environment:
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
    image: coturn/coturn:4.6
    # It relays on a range of ports, and must see each player's own address.
    network_mode: host
    environment:
      TURN_PASSWORD: ${TURN_PASSWORD:-}
    entrypoint:
      - sh
      - -c
      - exec turnserver -c /etc/chicane-turn.conf --user "chicane:$${TURN_PASSWORD:?set it in .env}"
    volumes: ["./docker/turnserver.conf:/etc/chicane-turn.conf:ro"]

  chicane-2:
    <<: *server
    profiles: [cluster]
    environment:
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

volumes:
  data:
  certificates:
