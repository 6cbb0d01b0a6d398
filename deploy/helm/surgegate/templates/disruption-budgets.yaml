{{- $wanted := .Values.disruptionBudget }}
{{- range $part := list "edge" "admitter" "sidecar" "ledger" }}
{{- $settings := get $.Values $part }}
{{- $isAlone := eq (int ($settings.replicas | default 1)) 1 }}
{{- if and $settings.enabled (ternary $wanted.holdSingletons $wanted.enabled $isAlone) }}
{{- $it := dict "root" $ "part" $part }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "surgegate.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: {{ ternary 0 1 $isAlone }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "surgegate.selector" $it | nindent 6 }}
{{- end }}
{{- end }}
