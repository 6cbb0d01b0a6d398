# The text of surgegate.yaml: --set-file config=surgegate.yaml. A change restarts nothing.
config: ""

# Files that the config names by a relative path, such as a logo or a template. Each entry is a source
# of a projected volume, such as { configMap: { name: waiting-page } }. The edge needs them to start.
configFiles: []

# A Secret that you made, with keys such as SURGEGATE_CONTROL_KEY. Each service gets only its own.
existingSecret: surgegate

image:
  # Where you pushed the image of deploy/Dockerfile.
  repository: ""
  # If empty, the chart's appVersion is used.
  tag: ""
  # If true, each service runs its own small image, tagged TAG-admitter, TAG-sidecar and so on.
  # Build those with --target. If false, they all run the one image that has every command.
  perService: false
  pullPolicy: IfNotPresent
  pullSecrets: []

# Names of Secrets with certificates. A caSecret has the key ca.crt, and a clientSecret has tls.crt and
# tls.key, as cert-manager writes them. Naming either turns TLS on for that store.
tls:
  redis: { caSecret: "", clientSecret: "" }
  database: { caSecret: "", clientSecret: "" }
  kafka: { caSecret: "", clientSecret: "" }
  # The database that reconciliation reads payments from.
  payments: { caSecret: "", clientSecret: "" }
  # A CA that every service trusts besides the public ones: for Prometheus, sign-in, S3 or edge.origin.
  extraCaSecret: ""

# The waiting room without Cloudflare. It is always one pod.
edge:
  enabled: false
  resources:
    requests: { cpu: "1", memory: 1Gi }
    limits: { memory: 3Gi }
  env: []

admitter:
  enabled: true
  resources:
    requests: { cpu: 250m, memory: 256Mi }
    limits: { memory: 512Mi }
  env: []

# Campaign budgets need both the sidecar and the ledger.
sidecar:
  enabled: true
  replicas: 2
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 512Mi }
  env: []

ledger:
  enabled: true
  # Set this to false when the config has `database`. The ledger then needs no volume.
  sqlite: true
  # More than one replica needs sqlite: false.
  replicas: 1
  resources:
    requests: { cpu: 500m, memory: 256Mi }
    limits: { memory: 1Gi }
  env: []

# The audit desk and the nightly job.
reconcile:
  enabled: false
  nightly:
    # If false, there is no CronJob, and the service reconciles at the config's reconcile.at.
    enabled: true
    # In the config's reconcile.timeZone.
    schedule: "0 2 * * *"
  # Keep the limit well above the config's reconcile.memoryMb.
  resources:
    requests: { cpu: 500m, memory: 1Gi }
    limits: { memory: 3Gi }
  # More environment variables, such as AWS_ACCESS_KEY_ID with a valueFrom for a lake on S3.
  env: []
  # For the files that the config's sources name.
  volumes: []
  volumeMounts: []

# Claims that the chart makes are kept when it is uninstalled.
volumes:
  # The rooms of a self-hosted edge.
  edge: { size: 1Gi, storageClass: "", existingClaim: "" }
  # Pauses, overrides and the log of who did what.
  admitter: { size: 1Gi, storageClass: "", existingClaim: "" }
  # The SQLite books, the lake, reports and payout files.
  books: { size: 50Gi, storageClass: "", existingClaim: "" }

disruptionBudget:
  # A node drain takes one replica of a service at a time.
  enabled: true
  # If true, no drain may evict a service with one replica, such as the admitter. Use it in a campaign.
  holdSingletons: false

# Both need the Prometheus Operator.
monitoring:
  # It sends SURGEGATE_METRICS_TOKEN from the Secret: one of SURGEGATE_TOKENS, with the viewer role.
  serviceMonitor: false
  # The text of the alert rules: --set-file monitoring.rules=deploy/monitoring/alerts.yaml
  rules: ""
  # The labels by which your Prometheus selects the ServiceMonitor and the rules.
  labels: {}

serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
