{{/*
The secrets that a service gets as files, as a YAML map. Each key is the variable that names the file,
and also the file's name. Each value is the Secret and the key that hold it. It takes `root` and `service`.
*/}}
{{- define "surgegate.secretFiles" -}}
{{- $values := .root.Values -}}
{{/* Kubernetes updates a mounted file but no variable, and removing a token must need no restart. */}}
SURGEGATE_TOKENS_FILE: { secret: {{ $values.existingSecret | quote }}, key: SURGEGATE_TOKENS }
{{- with $values.tls.extraCaSecret }}
NODE_EXTRA_CA_CERTS: { secret: {{ quote . }}, key: ca.crt }
{{- end }}
{{- range $store := .service.stores }}
{{- $prefix := printf "SURGEGATE_%s_TLS" (upper $store) }}
{{- with (get $values.tls $store).caSecret }}
{{ $prefix }}_CA_FILE: { secret: {{ quote . }}, key: ca.crt }
{{- end }}
{{- with (get $values.tls $store).clientSecret }}
{{ $prefix }}_CERT_FILE: { secret: {{ quote . }}, key: tls.crt }
{{ $prefix }}_KEY_FILE: { secret: {{ quote . }}, key: tls.key }
{{- end }}
{{- end }}
{{- end }}
