{{- $version := "batch/v1" }}
{{- if semverCompare "<1.8-0" .Capabilities.KubeVersion.Version }}
{{- $version = "batch/v2alpha1" }}
{{- end }}
apiVersion: {{ $version }}
kind: CronJob
metadata:
  name: shop
spec:
  schedule: "@daily"
