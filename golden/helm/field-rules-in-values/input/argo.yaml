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
          value: k8s.gcr.io/pause:3.6
      values: |
        # Pinned.
        image:
          repository: "k8s.gcr.io/external-dns/external-dns"
