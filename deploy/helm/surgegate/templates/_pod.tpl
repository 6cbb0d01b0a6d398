{{/*
A pod template. It takes `root`, `part`, `service` (an entry of surgegate.services) and `settings`
(that service's values). The part "nightly" is a job that reconciles once. Every other is a server.
*/}}
{{- define "surgegate.pod" -}}
{{- $values := .root.Values -}}
{{- $isJob := eq .part "nightly" -}}
{{- $tag := $values.image.tag | default .root.Chart.AppVersion -}}
{{- if $values.image.perService -}}
{{- $tag = printf "%s-%s" $tag (ternary "reconcile" .part $isJob) -}}
{{- end -}}
{{- $volume := .service.volume | default "" -}}
metadata:
  labels:
    {{- include "surgegate.selector" . | nindent 4 }}
    {{- with $volume }}
    surgegate-volume: {{ . }}
    {{- end }}
  {{- with $values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  restartPolicy: {{ ternary "Never" "Always" $isJob }}
  automountServiceAccountToken: false
  enableServiceLinks: false
  securityContext: {{- toYaml $values.podSecurityContext | nindent 4 }}
  {{- with $values.serviceAccountName }}
  serviceAccountName: {{ . | quote }}
  {{- end }}
  imagePullSecrets: {{ toJson $values.image.pullSecrets }}
  nodeSelector: {{ toJson $values.nodeSelector }}
  tolerations: {{ toJson $values.tolerations }}
  {{- if eq $volume "books" }}
  # A ReadWriteOnce volume and SQLite's locks work on one node only, so these pods stay together.
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - topologyKey: kubernetes.io/hostname
          labelSelector:
            matchLabels:
              app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
              surgegate-volume: books
  {{- end }}
  {{- if not $volume }}
  topologySpreadConstraints:
    - topologyKey: kubernetes.io/hostname
      maxSkew: 1
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "surgegate.selector" . | nindent 10 }}
  {{- end }}
  containers:
    - name: {{ .part }}
      image: "{{ $values.image.repository }}:{{ $tag }}"
      imagePullPolicy: {{ $values.image.pullPolicy }}
      args:
        {{- if $isJob }}
        - reconcile
        {{- else }}
        - serve
        - {{ .part }}
        - --host=0.0.0.0
        {{- if .service.visitorsPort }}
        - --port={{ .service.visitorsPort }}
        - --admin-host=0.0.0.0
        - --admin-port={{ .service.port }}
        {{- else }}
        - --port={{ .service.port }}
        {{- end }}
        {{- end }}
        - --config=/etc/surgegate/surgegate.yaml
        - --data=/var/lib/surgegate
      env: {{- include "surgegate.env" . | trim | nindent 8 }}
      {{- if not $isJob }}
      {{- include "surgegate.serving" . | nindent 6 }}
      {{- end }}
      resources: {{- toYaml .settings.resources | nindent 8 }}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: { drop: [ALL] }
      volumeMounts:
        # Whole folders are mounted, because Kubernetes does not update a file that is mounted by subPath.
        - { name: config, mountPath: /etc/surgegate, readOnly: true }
        - { name: secrets, mountPath: /etc/surgegate-secrets, readOnly: true }
        - { name: data, mountPath: /var/lib/surgegate }
        - { name: tmp, mountPath: /tmp }
        {{- with .settings.volumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: config
      projected:
        sources:
          - configMap:
              name: {{ include "surgegate.name" (dict "root" .root "part" "config") }}
          {{- with $values.configFiles }}
          {{- toYaml . | nindent 10 }}
          {{- end }}
    - name: secrets
      projected:
        sources:
          {{- range $variable, $file := include "surgegate.secretFiles" . | fromYaml }}
          - secret:
              name: {{ $file.secret | quote }}
              items: [{ key: {{ $file.key }}, path: {{ $variable }} }]
          {{- end }}
    - name: data
      {{- if $volume }}
      {{- $defaultClaim := include "surgegate.name" (dict "root" .root "part" $volume) }}
      persistentVolumeClaim:
        claimName: {{ (get $values.volumes $volume).existingClaim | default $defaultClaim | quote }}
      {{- else }}
      emptyDir: {}
      {{- end }}
    - { name: tmp, emptyDir: {} }
    {{- with .settings.volumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}

{{- define "surgegate.env" -}}
{{- $required := prepend (.service.requiredSecrets | default list) "SURGEGATE_CONTROL_KEY" -}}
{{- range concat $required .service.optionalSecrets }}
- name: {{ . }}
  valueFrom:
    secretKeyRef:
      name: {{ $.root.Values.existingSecret | quote }}
      key: {{ . }}
      optional: {{ not (has . $required) }}
{{- end }}
{{- range $variable, $_ := include "surgegate.secretFiles" . | fromYaml }}
- { name: {{ $variable }}, value: /etc/surgegate-secrets/{{ $variable }} }
{{- end }}
{{- with .settings.env }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "surgegate.serving" -}}
ports:
  - { name: http, containerPort: {{ .service.port }} }
  {{- with .service.visitorsPort }}
  - { name: http-visitors, containerPort: {{ . }} }
  {{- end }}
startupProbe:
  httpGet: { path: /healthz, port: http }
  periodSeconds: 2
  failureThreshold: 150
# The limits are long, because a restart in the middle of a surge is worse than a slow answer.
livenessProbe:
  httpGet: { path: /healthz, port: http }
  periodSeconds: 10
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
{{- if eq .part "admitter" }}
  # The only admitter must stay reachable with a full disk, since the off switch goes through it.
  httpGet: { path: /healthz, port: http }
{{- else }}
  httpGet: { path: /readyz, port: http }
{{- end }}
  periodSeconds: 5
  timeoutSeconds: 5
{{- if not .service.volume }}
# The pod keeps answering for 5 seconds, while Kubernetes takes it out of the Service.
lifecycle:
  preStop:
    exec: { command: [sleep, "5"] }
{{- end }}
{{- end }}
