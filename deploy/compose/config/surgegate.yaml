# yaml-language-server: $schema=../../../surgegate.schema.json
version: 1

# Yours to change: your server, your site at Cloudflare, and where Cloudflare reaches this Envoy.
backend: http://host.docker.internal:9000
edge:
  url: https://shop.example
  origin: https://envoy.shop.example
  # Without Cloudflare, use --profile edge, and these two lines in place of that origin:
  # origin: http://envoy:10000
  # selfHosted: { url: "http://edge:8787", trustedProxies: [private] }

# The services of compose.yaml.
admitter: { url: "http://admitter:8080" }
sidecar: { url: "http://sidecar:8081" }
ledger: { url: "http://ledger:8082" }
filter: { listen: { host: 0.0.0.0 } } # inside its container
redis: { url: "redis://redis:6379" }
# reconcile: { url: "http://reconcile:8083" } # with --profile reconcile

routes:
  - { path: /pay/*, class: core }
  - { path: /sale/checkout, class: checkout, room: sale }
  - { path: /sale/*, class: browse, room: sale }

rooms:
  sale:
    campaign: giveaway

campaigns:
  giveaway:
    currency: JPY
    budget: 1_000_000
    cashback: 20%
    maxPerPayment: 10_000
