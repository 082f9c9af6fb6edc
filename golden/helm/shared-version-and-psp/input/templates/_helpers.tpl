{{- define "shop.policyVersion" -}}policy/v1beta1{{- end -}}
