releases:
  - name: state
    chart: community/kube-state-metrics
    values:
      - env/prod.yaml
      - env/values.yaml.gotmpl
