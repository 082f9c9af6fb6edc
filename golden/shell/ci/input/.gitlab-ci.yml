deploy:
  script:
    - kubectl version
    - |
      kubectl apply -f - <<EOF
      ---
      apiVersion: policy/v1beta1
      kind: PodDisruptionBudget
      metadata:
        name: $CI_PROJECT_NAME
      spec:
        minAvailable: 1
        selector:
          matchLabels:
            app: $CI_PROJECT_NAME
      EOF
