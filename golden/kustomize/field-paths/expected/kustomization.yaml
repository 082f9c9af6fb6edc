resources:
  - ingress.yaml
  - service.yaml
configurations:
  - references.yaml
vars:
  - name: FALLBACK
    objref: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: shop}
    fieldref: {fieldpath: spec.defaultBackend.service.name}
replacements:
  - source: {kind: Service, name: front, fieldPath: metadata.name}
    targets:
      - select: {group: networking.k8s.io, kind: Ingress}
        fieldPaths:
          - spec.rules.0.http.paths.0.backend.service.name
configMapGenerator:
  - name: samples
    files: [sample.yaml]
