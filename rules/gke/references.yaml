format: 1
project: gke
rules:
  - id: gke-backendconfig-annotation
    summary: A Service names its BackendConfig in an annotation that is no longer beta.
    kinds: Service
    groups: ""
    steps:
      - if: {'metadata.annotations."beta.cloud.google.com/backend-config"': {is: present}}
        since: "1.16"
        each: metadata.annotations
        steps:
          # GKE reads both, and the new one wins.
          - if: {'"cloud.google.com/backend-config"': {is: present}}
            drop: '"beta.cloud.google.com/backend-config"'
          - rename: {beta.cloud.google.com/backend-config: cloud.google.com/backend-config}
    example:
      before: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web
          annotations:
            beta.cloud.google.com/backend-config: '{"default": "web"}'
      after: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web
          annotations:
            cloud.google.com/backend-config: '{"default": "web"}'
