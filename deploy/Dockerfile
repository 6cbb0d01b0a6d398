# One image for every service. From the root of a checkout:
#   docker build --file deploy/Dockerfile --tag surgegate:0.1.0 .

FROM node:24.18.1-bookworm-slim AS build
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
# No dependency needs its install script here, and one of them would fetch a second Node.
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack \
    && tar -xf surgegate-*.tgz \
    && cp package-lock.json .npmrc package/ \
    && npm ci --prefix package --omit=dev --ignore-scripts

FROM node:24.18.1-bookworm-slim
COPY --from=build /src/package /opt/surgegate
RUN ln -s /opt/surgegate/bin/surgegate.js /usr/local/bin/surgegate \
    && install -d -o 1000 -g 1000 /var/lib/surgegate
ENV NODE_ENV=production
USER 1000:1000
# Mount the folder that holds surgegate.yaml here, and commands find it without --config.
WORKDIR /etc/surgegate
EXPOSE 8080 8081 8082 8083
ENTRYPOINT ["surgegate"]
CMD ["--help"]
