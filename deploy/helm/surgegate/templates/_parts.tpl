{{/* Templates that describe one part take (dict "root" $ "part" NAME). */}}

{{- define "surgegate.name" -}}
{{- $release := .root.Release.Name -}}
{{- $prefix := ternary $release (printf "%s-surgegate" $release) (contains "surgegate" $release) -}}
{{/* A CronJob's name may have 52 characters. */}}
{{- printf "%s-%s" ($prefix | trunc 42 | trimSuffix "-") .part -}}
{{- end }}

{{- define "surgegate.selector" -}}
app.kubernetes.io/name: surgegate
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .part }}
{{- end }}

{{- define "surgegate.metadata" -}}
name: {{ include "surgegate.name" . }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "surgegate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  {{- with .labels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/*
The enabled services, as YAML: each one's port, volume, keys of the Secret, and the stores that it
connects to. `port` has the probes and metrics. Only the edge has a second port, for visitors.
*/}}
{{- define "surgegate.services" -}}
{{- if .Values.edge.enabled }}
edge:
  port: 8788
  visitorsPort: 8787
  volume: edge
  requiredSecrets: [SURGEGATE_PASS_KEYS]
  optionalSecrets: [SURGEGATE_INVITE_KEYS, SURGEGATE_TURNSTILE_SECRET, SURGEGATE_MODE]
{{- end }}
{{- if .Values.admitter.enabled }}
admitter:
  port: 8080
  volume: admitter
  optionalSecrets:
    - SURGEGATE_INVITE_KEYS
    - SURGEGATE_OIDC_CLIENT_SECRET
    - SURGEGATE_PROMETHEUS_PASSWORD
    - SURGEGATE_PROMETHEUS_TOKEN
    {{- range dig "alerts" "webhooks" list (fromYaml .Values.config) }}
    {{- $secret := printf "SURGEGATE_WEBHOOK_%s" (toString . | upper | replace "-" "_") }}
    - {{ $secret | quote }}
    - {{ printf "%s_KEY" $secret | quote }}
    {{- end }}
{{- end }}
{{- if .Values.sidecar.enabled }}
sidecar:
  port: 8081
  stores: [redis]
  optionalSecrets: [SURGEGATE_DRAW_KEY, SURGEGATE_REDIS_PASSWORD, SURGEGATE_SENTINEL_PASSWORD]
{{- end }}
{{- if .Values.ledger.enabled }}
ledger:
  port: 8082
  stores: [redis, database, kafka]
  volume: {{ ternary "books" "" .Values.ledger.sqlite }}
  optionalSecrets:
    - SURGEGATE_REDIS_PASSWORD
    - SURGEGATE_SENTINEL_PASSWORD
    - SURGEGATE_DATABASE_PASSWORD
    - SURGEGATE_KAFKA_PASSWORD
{{- end }}
{{- if .Values.reconcile.enabled }}
reconcile:
  port: 8083
  stores: [database, payments]
  volume: books
  optionalSecrets:
    - SURGEGATE_LAKE_KEY
    - SURGEGATE_DRAW_KEY
    - SURGEGATE_DATABASE_PASSWORD
    - SURGEGATE_PAYMENTS_URL
{{- end }}
{{- end }}
