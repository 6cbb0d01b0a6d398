# From the root of a checkout. Without --target, the image has every command and every service:
#   docker build --file deploy/Dockerfile --tag surgegate:0.1.0 .
# The targets edge, admitter, sidecar, ledger and reconcile are smaller images of one service each:
#   docker build --file deploy/Dockerfile --target sidecar --tag surgegate:0.1.0-sidecar .

FROM node:24.18.1-bookworm-slim AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
# No dependency needs its install script here, and one of them would fetch a second Node.
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm run build services

FROM build AS package
RUN npm pack \
    && tar -xf surgegate-*.tgz \
    && cp package-lock.json .npmrc package/ \
    && npm ci --prefix package --omit=dev --ignore-scripts

FROM node:24.18.1-bookworm-slim AS runtime
RUN ln -s /opt/surgegate/bin/surgegate.js /usr/local/bin/surgegate \
    && install -d -o 1000 -g 1000 /var/lib/surgegate
ENV NODE_ENV=production
USER 1000:1000
# Mount the folder that holds surgegate.yaml here, and commands find it without --config.
WORKDIR /etc/surgegate
ENTRYPOINT ["surgegate"]
CMD ["--help"]

# workerd needs glibc 2.35 or later, so this image cannot be built on Alpine.
FROM runtime AS edge
COPY --from=build /src/dist/services/edge /opt/surgegate
EXPOSE 8787 8788

FROM runtime AS admitter
COPY --from=build /src/dist/services/admitter /opt/surgegate
EXPOSE 8080

FROM runtime AS sidecar
COPY --from=build /src/dist/services/sidecar /opt/surgegate
EXPOSE 8081

FROM runtime AS ledger
COPY --from=build /src/dist/services/ledger /opt/surgegate
EXPOSE 8082

FROM runtime AS reconcile
COPY --from=build /src/dist/services/reconcile /opt/surgegate
EXPOSE 8083

# This stage must stay last, because Docker builds the last stage when no target is named.
FROM runtime AS full
COPY --from=package /src/package /opt/surgegate
EXPOSE 8080 8081 8082 8083 8787 8788
