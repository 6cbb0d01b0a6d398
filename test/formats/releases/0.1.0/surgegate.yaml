version: 1
backend: http://127.0.0.1:9000

routes:
  - { path: /pay/*, class: core }
  - { path: /sale/checkout, class: checkout, room: sale }
  - { path: /sale/*, class: browse, room: sale, host: "*.shop.example" }

rooms:
  sale:
    campaign: giveaway
    onCampaignClosed: end
    cookie: sale_pass
    passTtl: 15m
    checkoutGrace: 2m
    claimWindow: 5m
    maxActive: 100
    renewUpTo: 1h
    admitPerSecond: { min: 1, start: 10, max: 500, fallback: 10 }
    joinsPerAddress: { perSecond: 5, burst: 50 }
    page: { title: Summer sale, language: ja, colors: { accent: "#0b57d0" } }

targets:
  latencyP99: 40ms
  visitLength: 3m

limits:
  requestsPerSecond: 5000
  perPass: { perSecond: 20, burst: 100 }

campaigns:
  giveaway:
    currency: JPY
    budget: 1000000
    timeZone: Asia/Tokyo
    cashback: 20%
    maxPerUser: 5000
    maxPerUserPerMonth: 5000
    caps:
      - { per: deviceId, max: 6000 }
    creditAfter: 0s
    maxUnbooked: 20000
  held:
    currency: USD
    budget: 100000
    cashback: 10%
    creditAfter: 36500d
  draw:
    currency: JPY
    budget: 100000
    cashback: 20%
    lottery: { oneIn: 4, max: 10000 }
    creditAfter: 0s
  paused:
    currency: JPY
    budget: 100000
    cashback: 20%
    creditAfter: 0s

reconcile:
  at: never
  sources:
    payments: { side: platform, format: csv, files: "sources/platform/*.csv" }
    tills: { side: merchant, format: csv, files: "sources/pos/{merchant}/*.csv" }
  payouts: { fee: 2% }
