apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: status
spec:
  parentRefs:
  - name: public
  hostnames:
  - api.example.com
  rules:
  - matches:
    - path:
        type: RegularExpression
        value: "(?i)^/status.*"
    filters:
    - type: URLRewrite
      urlRewrite:
        path:
          type: ReplaceFullPath
          replaceFullPath: /healthz
    backendRefs:
    - name: status
      port: 80
