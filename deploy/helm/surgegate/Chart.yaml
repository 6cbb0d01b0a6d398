apiVersion: v2
name: surgegate
description: Surgegate's admitter, budget sidecar, ledger and nightly reconciliation
type: application
version: 0.1.0
appVersion: 0.1.0
# A CronJob's timeZone.
kubeVersion: ">=1.27.0-0"
