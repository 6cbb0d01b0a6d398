{{- $it := dict "root" . "part" "metrics" "labels" .Values.monitoring.labels }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: surgegate
      app.kubernetes.io/instance: {{ .Release.Name | quote }}
  endpoints:
    - port: http
      interval: 5s
      authorization:
        credentials:
          name: {{ .Values.existingSecret | quote }}
          key: SURGEGATE_METRICS_TOKEN
      # The job names that the alerts and the dashboard expect.
      relabelings:
        - action: replace
          sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component]
          targetLabel: job
          replacement: surgegate-$1
{{- end }}
{{- with .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec: {{- fromYaml . | toYaml | nindent 2 }}
{{- end }}
