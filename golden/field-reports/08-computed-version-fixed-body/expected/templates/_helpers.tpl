{{- define "shop.ingressVersion" -}}
{{- if semverCompare ">=1.19-0" .Capabilities.KubeVersion.GitVersion -}}
networking.k8s.io/v1
{{- else if .Capabilities.APIVersions.Has "networking.k8s.io/v1beta1" -}}
networking.k8s.io/v1
{{- else -}}
networking.k8s.io/v1
{{- end -}}
{{- end -}}
