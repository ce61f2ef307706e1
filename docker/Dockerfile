# Trixie, because uWebSockets.js needs glibc 2.38 or later.
ARG BASE=node:24-trixie-slim

FROM ${BASE} AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM ${BASE} AS modules
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
# The makers of uWebSockets.js ship it through GitHub alone. Their archive needs no git, unlike the transport's own
# reference to it. If it can't be had, the server runs on `ws`, and says so as it starts.
ARG UWEBSOCKETS=https://github.com/uNetworking/uWebSockets.js/archive/refs/tags/v20.57.0.tar.gz
RUN npm pkg set "overrides[uWebSockets.js]=${UWEBSOCKETS}" \
 && if npm install --save-prod --omit=dev --ignore-scripts --no-audit --no-fund \
      @colyseus/uwebsockets-transport@0.18.2 uwebsockets-express@2.0.4; then \
      find node_modules/uWebSockets.js -name '*.node' \
        ! -name "$(node -p '`uws_linux_${process.arch}_${process.versions.modules}.node`')" -delete; \
    else \
      echo 'WARNING: uWebSockets.js could not be fetched, so this image will use ws.'; \
    fi

FROM ${BASE}
ENV NODE_ENV=production CHICANE_DATA_DIR=/data
WORKDIR /app
COPY --from=modules /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY bin bin
COPY docker/health.js docker/
RUN ln -s /app/bin/chicane.js /usr/local/bin/chicane && install -d -o node -g node /data
USER node
VOLUME /data
EXPOSE 2567/tcp 2568/udp
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s CMD ["node", "docker/health.js"]
ENTRYPOINT ["chicane"]
CMD ["serve"]
