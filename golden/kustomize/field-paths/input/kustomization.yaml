resources:
  - ingress.yaml
  - service.yaml
configurations:
  - references.yaml
vars:
  - name: FALLBACK
    objref: {apiVersion: extensions/v1beta1, kind: Ingress, name: shop}
    fieldref: {fieldpath: spec.backend.serviceName}
replacements:
  - source: {kind: Service, name: front, fieldPath: metadata.name}
    targets:
      - select: {group: extensions, kind: Ingress}
        fieldPaths:
          - spec.rules.0.http.paths.0.backend.serviceName
configMapGenerator:
  - name: samples
    files: [sample.yaml]
