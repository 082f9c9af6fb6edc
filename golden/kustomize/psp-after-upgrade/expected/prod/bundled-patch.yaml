# kubefix: target=1.24
- {op: replace, path: /spec/privileged, value: false}
