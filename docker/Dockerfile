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
ARG UWEBSOCKETS
COPY docker/install-uws.sh ./
RUN sh install-uws.sh

FROM ${BASE}
ENV NODE_ENV=production
WORKDIR /app
COPY --from=modules /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY package.json LICENSE ./
COPY bin bin
COPY docker/health.js docker/
# The default data folder is a link to the volume. A variable would override the `dataDir` of a settings file.
RUN ln -s /app/bin/chicane.js /usr/local/bin/chicane && install -d -o node -g node /data && ln -s /data data
USER node
VOLUME /data
EXPOSE 2567/tcp 2568/udp
HEALTHCHECK --interval=30s --timeout=5s --start-period=15s CMD ["node", "docker/health.js"]
ENTRYPOINT ["chicane"]
CMD ["serve"]
