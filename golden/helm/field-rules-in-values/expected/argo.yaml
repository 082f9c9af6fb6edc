apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: dns
spec:
  source:
    chart: external-dns
    helm:
      parameters:
        - name: sidecar.image
          value: registry.k8s.io/pause:3.6
      values: |
        # Pinned.
        image:
          repository: "registry.k8s.io/external-dns/external-dns"
