{{- $used := dict }}
{{- range include "surgegate.services" . | fromYaml }}
{{- with .volume }}{{ $_ := set $used . (get $.Values.volumes .) }}{{ end }}
{{- end }}

{{- range $name, $volume := $used }}
{{- if not $volume.existingClaim }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "surgegate.metadata" (dict "root" $ "part" $name) | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with $volume.storageClass }}
  storageClassName: {{ . | quote }}
  {{- end }}
  resources:
    requests: { storage: {{ $volume.size }} }
{{- end }}
{{- end }}
