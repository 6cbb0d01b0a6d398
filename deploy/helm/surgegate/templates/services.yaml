{{- range $part, $service := include "surgegate.services" . | fromYaml }}
{{- $settings := get $.Values $part }}
{{- $it := dict "root" $ "part" $part "service" $service "settings" $settings }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec:
  {{- if not $service.volume }}
  replicas: {{ $settings.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  {{- else }}
  # The old pod lets go of the volume before the new one starts.
  replicas: 1
  strategy: { type: Recreate }
  {{- end }}
  selector:
    matchLabels: {{- include "surgegate.selector" $it | nindent 6 }}
  template: {{- include "surgegate.pod" $it | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec:
  selector: {{- include "surgegate.selector" $it | nindent 4 }}
  ports:
    - { name: http, port: {{ $service.port }}, targetPort: http }
    {{- with $service.visitorsPort }}
    - { name: http-visitors, port: {{ . }}, targetPort: http-visitors }
    {{- end }}
{{- end }}
