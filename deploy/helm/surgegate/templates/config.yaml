{{- include "surgegate.checks" . -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "surgegate.metadata" (dict "root" . "part" "config") | nindent 2 }}
data:
  surgegate.yaml: {{ toJson .Values.config }}
