# Surgegate on one machine. docs/guides/deploy-services.md has the steps.
name: surgegate

x-surgegate: &surgegate
  image: surgegate:0.1.0
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  tmpfs: [/tmp]
  stop_grace_period: 30s

x-build: &build { context: ../.., dockerfile: deploy/Dockerfile }

# The folder is mounted because editors replace a file, and a mounted file would keep its old text.
x-config: &config ./config:/etc/surgegate:ro

# The services follow the file in this folder, so removing a token needs no restart.
x-tokens: &tokens
  type: bind
  source: ./private/tokens
  target: /etc/surgegate-tokens
  read_only: true
  bind: { create_host_path: false }

x-auth-secrets: &auth-secrets
  SURGEGATE_CONTROL_KEY: ${SURGEGATE_CONTROL_KEY:?set it in .env}
  SURGEGATE_TOKENS_FILE: /etc/surgegate-tokens/SURGEGATE_TOKENS

x-database-secrets: &database-secrets
  SURGEGATE_DATABASE_PASSWORD: ${SURGEGATE_DATABASE_PASSWORD:-}
  SURGEGATE_DATABASE_TLS_CA: ${SURGEGATE_DATABASE_TLS_CA:-}
  SURGEGATE_DATABASE_TLS_CERT: ${SURGEGATE_DATABASE_TLS_CERT:-}
  SURGEGATE_DATABASE_TLS_KEY: ${SURGEGATE_DATABASE_TLS_KEY:-}

x-healthcheck: &healthcheck
  interval: 5s
  timeout: 5s
  start_period: 60s

services:
  # Writes Envoy's config and the filter into the volume that Envoy reads, and exits.
  render:
    <<: *surgegate
    build: *build
    command: [render, --out=/var/lib/surgegate]
    restart: "no"
    network_mode: none
    volumes: [*config, "rendered:/var/lib/surgegate"]

  envoy:
    image: envoyproxy/envoy:v1.40.2
    command: [envoy, --config-path, envoy.yaml]
    working_dir: /rendered/envoy
    user: "1000:1000"
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    environment:
      SURGEGATE_PASS_KEYS: ${SURGEGATE_PASS_KEYS:?set it in .env}
      SURGEGATE_CONTROL_KEY: ${SURGEGATE_CONTROL_KEY:?set it in .env}
    ports: ["${ENVOY_ADDRESS:-127.0.0.1}:10000:10000"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    # Docker makes working_dir as root when it creates this container, which is before `render` has
    # run. Without nocopy, the still empty volume would take on that owner, and `render` could not write.
    volumes: ["rendered:/rendered:ro,nocopy"]
    # Envoy depends on neither the admitter nor the edge, because payments must go through without them.
    depends_on:
      render: { condition: service_completed_successfully }

  # Envoy's admin interface is on its own loopback, and its image has no curl. The off switch:
  #   docker compose run --rm --no-deps envoy-admin 'runtime_modify?surgegate.enabled=0'
  envoy-admin:
    <<: *surgegate
    profiles: [tools]
    entrypoint:
      - node
      - --eval
      - |
        const answer = await fetch("http://127.0.0.1:9901/" + process.argv[1], { method: "POST" });
        console.log(await answer.text());
        process.exitCode = answer.ok ? 0 : 1;
    command: [help]
    restart: "no"
    network_mode: service:envoy

  # The waiting room without Cloudflare. Visitors reach it through Envoy, so only the port of its
  # probes and metrics is published. See docs/guides/self-hosted-edge.md.
  edge:
    <<: *surgegate
    profiles: [edge]
    image: surgegate:0.1.0-edge
    build: { <<: *build, target: edge }
    command:
      - serve
      - edge
      - --host=0.0.0.0
      - --port=8787
      - --admin-host=0.0.0.0
      - --admin-port=8788
      - --data=/var/lib/surgegate
    environment:
      <<: *auth-secrets
      SURGEGATE_PASS_KEYS: ${SURGEGATE_PASS_KEYS:?set it in .env}
      SURGEGATE_INVITE_KEYS: ${SURGEGATE_INVITE_KEYS:-}
      SURGEGATE_TURNSTILE_SECRET: ${SURGEGATE_TURNSTILE_SECRET:-}
      SURGEGATE_MODE: ${SURGEGATE_MODE:-}
    ports: ["127.0.0.1:8788:8788"]
    volumes: [*config, *tokens, "edge:/var/lib/surgegate"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:8788/readyz')"]

  admitter:
    <<: *surgegate
    image: surgegate:0.1.0-admitter
    build: { <<: *build, target: admitter }
    command: [serve, admitter, --host=0.0.0.0, --port=8080, --data=/var/lib/surgegate]
    environment:
      <<: *auth-secrets
      SURGEGATE_INVITE_KEYS: ${SURGEGATE_INVITE_KEYS:-}
      SURGEGATE_OIDC_CLIENT_SECRET: ${SURGEGATE_OIDC_CLIENT_SECRET:-}
      SURGEGATE_PROMETHEUS_PASSWORD: ${SURGEGATE_PROMETHEUS_PASSWORD:-}
      SURGEGATE_PROMETHEUS_TOKEN: ${SURGEGATE_PROMETHEUS_TOKEN:-}
    # The names of the webhooks' secrets depend on the config, so they have a file of their own.
    env_file: [{ path: .env.webhooks, required: false }]
    ports: ["127.0.0.1:8080:8080"]
    extra_hosts: ["host.docker.internal:host-gateway"]
    volumes: [*config, *tokens, "admitter:/var/lib/surgegate"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:8080/readyz')"]

  sidecar:
    <<: *surgegate
    image: surgegate:0.1.0-sidecar
    build: { <<: *build, target: sidecar }
    command: [serve, sidecar, --host=0.0.0.0, --port=8081, --data=/tmp]
    environment:
      <<: *auth-secrets
      SURGEGATE_DRAW_KEY: ${SURGEGATE_DRAW_KEY:?set it in .env}
    ports: ["127.0.0.1:8081:8081"]
    networks: [default, stores]
    volumes: [*config, *tokens]
    healthcheck:
      <<: *healthcheck
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:8081/readyz')"]
    # Compose stops in the reverse order, so the ledger books the last grant and nothing is stranded.
    depends_on:
      ledger: { condition: service_healthy }

  ledger:
    <<: *surgegate
    image: surgegate:0.1.0-ledger
    build: { <<: *build, target: ledger }
    command: [serve, ledger, --host=0.0.0.0, --port=8082, --data=/var/lib/surgegate]
    environment:
      <<: [*auth-secrets, *database-secrets]
      SURGEGATE_KAFKA_PASSWORD: ${SURGEGATE_KAFKA_PASSWORD:-}
      SURGEGATE_KAFKA_TLS_CA: ${SURGEGATE_KAFKA_TLS_CA:-}
      SURGEGATE_KAFKA_TLS_CERT: ${SURGEGATE_KAFKA_TLS_CERT:-}
      SURGEGATE_KAFKA_TLS_KEY: ${SURGEGATE_KAFKA_TLS_KEY:-}
    ports: ["127.0.0.1:8082:8082"]
    networks: [default, stores]
    volumes: [*config, *tokens, "books:/var/lib/surgegate"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:8082/readyz')"]
    depends_on:
      redis: { condition: service_healthy }

  # The audit desk, and the nightly run at reconcile.at.
  reconcile:
    <<: *surgegate
    profiles: [reconcile]
    image: surgegate:0.1.0-reconcile
    build: { <<: *build, target: reconcile }
    command: [serve, reconcile, --host=0.0.0.0, --port=8083, --data=/var/lib/surgegate]
    environment:
      <<: [*auth-secrets, *database-secrets]
      SURGEGATE_LAKE_KEY: ${SURGEGATE_LAKE_KEY:-}
      SURGEGATE_DRAW_KEY: ${SURGEGATE_DRAW_KEY:-}
      SURGEGATE_PAYMENTS_URL: ${SURGEGATE_PAYMENTS_URL:-}
      SURGEGATE_PAYMENTS_TLS_CA: ${SURGEGATE_PAYMENTS_TLS_CA:-}
      SURGEGATE_PAYMENTS_TLS_CERT: ${SURGEGATE_PAYMENTS_TLS_CERT:-}
      SURGEGATE_PAYMENTS_TLS_KEY: ${SURGEGATE_PAYMENTS_TLS_KEY:-}
    ports: ["127.0.0.1:8083:8083"]
    volumes: [*config, *tokens, "books:/var/lib/surgegate"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, node, --eval, "fetch('http://127.0.0.1:8083/readyz')"]
    depends_on:
      ledger: { condition: service_healthy }

  redis:
    image: valkey/valkey:9.1.0
    command: [valkey-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    restart: unless-stopped
    networks: [stores]
    volumes: ["redis:/data"]
    healthcheck:
      <<: *healthcheck
      test: [CMD, valkey-cli, -e, ping]

networks:
  # Redis has no password, so only the sidecar and the ledger can reach it.
  stores: { internal: true }

volumes:
  admitter:
  books:
  edge:
  redis:
  rendered:
