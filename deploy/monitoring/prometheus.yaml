# The targets are the usual ports on one machine. Change them, and keep the job names:
# the alerts and the dashboard select by them. The file surgegate-token, beside this one, holds a
# token with the viewer role.
global:
  # A surge can build in half a minute, so a longer interval would miss it.
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  # The admitter also publishes what the rooms and the Envoys report to it.
  - job_name: surgegate-admitter
    authorization: { credentials_file: surgegate-token }
    static_configs: [{ targets: ["127.0.0.1:8080"] }]
  - job_name: surgegate-sidecar
    authorization: { credentials_file: surgegate-token }
    static_configs: [{ targets: ["127.0.0.1:8081"] }]
  - job_name: surgegate-ledger
    authorization: { credentials_file: surgegate-token }
    static_configs: [{ targets: ["127.0.0.1:8082"] }]
  - job_name: surgegate-reconcile
    authorization: { credentials_file: surgegate-token }
    static_configs: [{ targets: ["127.0.0.1:8083"] }]
  # Only for a self-hosted edge. The target is its --admin-port, never the port that visitors use.
  # - job_name: surgegate-edge
  #   authorization: { credentials_file: surgegate-token }
  #   static_configs: [{ targets: ["127.0.0.1:8788"] }]

  # Each Envoy's admin interface. Leave this out if you scrape your Envoys already.
  - job_name: surgegate-envoy
    metrics_path: /stats/prometheus
    params: { filter: [surgegate] }
    static_configs: [{ targets: ["127.0.0.1:9901"] }]
