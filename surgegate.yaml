# yaml-language-server: $schema=./surgegate.schema.json
version: 1

# The server behind Envoy. While this is absent, `surgegate up` starts a demo shop.
# backend: http://127.0.0.1:9000

routes: # The first match wins. Paths that match none pass untouched.
  - { path: /pay/*, class: core } # never queued, never refused
  - { path: /sale/checkout, class: checkout, room: sale }
  - { path: /sale/*, class: browse, room: sale }

rooms:
  sale:
    campaign: giveaway
    passTtl: 15m
    claimWindow: 5m
    # lanes: { members: { share: 30% } } # for links from `surgegate invite`
    admitPerSecond: { min: 1, start: 10, max: 500, fallback: 10 }

targets:
  latencyP99: 40ms

limits:
  requestsPerSecond: 5000
  perPass: { perSecond: 20, burst: 100 }

campaigns:
  giveaway:
    currency: JPY
    budget: 10_000_000_000
    cashback: 20%
    lottery: { oneIn: 40, max: 100_000 } # returning losers forfeits a win: say so in the terms
    maxPerPayment: 100_000
    maxPerUser: 250_000
