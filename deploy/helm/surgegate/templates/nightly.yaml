{{- $settings := .Values.reconcile }}
{{- if and $settings.enabled $settings.nightly.enabled }}
{{- $service := (include "surgegate.services" . | fromYaml).reconcile }}
{{- $it := dict "root" . "part" "nightly" "service" $service "settings" $settings }}
apiVersion: batch/v1
kind: CronJob
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec:
  schedule: {{ $settings.nightly.schedule | quote }}
  timeZone: {{ dig "reconcile" "timeZone" "Asia/Tokyo" (fromYaml .Values.config) | quote }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # A retry is safe, because reconciling a day again repeats no action.
      backoffLimit: 2
      template: {{- include "surgegate.pod" $it | nindent 8 }}
{{- end }}
