{{/* Refuses values that contradict surgegate.yaml. `surgegate validate` checks the file itself. */}}
{{- define "surgegate.checks" -}}
{{- $values := .Values -}}
{{- if not $values.config }}
  {{- fail "give the config with --set-file config=surgegate.yaml" }}
{{- end }}
{{- $config := fromYaml $values.config -}}
{{- with $config.Error }}
  {{- fail (printf "the config cannot be read; run surgegate validate: %s" .) }}
{{- end }}

{{- $problems := list }}
{{- if not $values.image.repository }}
  {{- $problems = append $problems "set image.repository to where you pushed the image of deploy/Dockerfile" }}
{{- end }}
{{- range $part, $service := omit (include "surgegate.services" . | fromYaml) "edge" }}
  {{- if not (get $config $part | default dict).url }}
    {{- $host := include "surgegate.name" (dict "root" $ "part" $part) }}
    {{- $line := printf "%s: { url: \"http://%s.%s:%v\" }" $part $host $.Release.Namespace $service.port }}
    {{- $problems = append $problems (printf "set %s.enabled=false, or add to surgegate.yaml: %s" $part $line) }}
  {{- end }}
{{- end }}
{{- if $values.edge.enabled }}
  {{- $selfHosted := ($config.edge).selfHosted | default dict }}
  {{- if not (and $selfHosted.url $selfHosted.trustedProxies) }}
    {{- $host := include "surgegate.name" (dict "root" $ "part" "edge") }}
    {{- $line := printf "selfHosted: { url: \"http://%s.%s:8787\", trustedProxies: [YOUR-PROXIES] }" $host $.Release.Namespace }}
    {{- $problems = append $problems (printf "set edge.enabled=false, or add under edge in surgegate.yaml: %s" $line) }}
  {{- end }}
  {{- range $name, $room := $config.rooms }}
    {{- if and (or (($room).page).logo (($room).page).template) (not $values.configFiles) }}
      {{- $problems = append $problems (printf "the edge needs the logo or template of the room %s: set configFiles" $name) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if and (or $values.sidecar.enabled $values.ledger.enabled) (not $config.redis) }}
  {{- $problems = append $problems "the sidecar and the ledger need redis in surgegate.yaml; the chart starts none" }}
{{- end }}
{{- if and $values.ledger.enabled (not $values.ledger.sqlite) (not $config.database) }}
  {{- $problems = append $problems "ledger.sqlite=false needs database in surgegate.yaml, or the books would be lost with the pod" }}
{{- end }}
{{- if and $values.ledger.sqlite (gt (int $values.ledger.replicas) 1) }}
  {{- $problems = append $problems "more than one ledger needs database in surgegate.yaml, and ledger.sqlite=false" }}
{{- end }}
{{- $hasNightlyJob := and $values.reconcile.enabled $values.reconcile.nightly.enabled }}
{{- if and $hasNightlyJob (ne (toString ($config.reconcile).at) "never") }}
  {{- $problems = append $problems "set reconcile.nightly.enabled=false, or add under reconcile in surgegate.yaml: at: never" }}
{{- end }}
{{- with $problems }}
  {{- fail (printf "\n%s" (join "\n" .)) }}
{{- end }}
{{- end }}
