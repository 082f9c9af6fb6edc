apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata:
  name: legacy
spec:
  parentRefs:
  - name: public
  hostnames:
  - api.example.com
  rules:
  - matches:
    - path:
        type: PathPrefix
        value: /old
    filters:
    - type: URLRewrite
      urlRewrite:
        path:
          type: ReplacePrefixMatch
          replacePrefixMatch: /compat
    backendRefs:
    - name: legacy
      port: 80
  - matches:
    - path:
        type: Exact
        value: /old
    filters:
    - type: URLRewrite
      urlRewrite:
        path:
          type: ReplaceFullPath
          replaceFullPath: /compat/
    backendRefs:
    - name: legacy
      port: 80
