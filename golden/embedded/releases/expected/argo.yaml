apiVersion: argoproj.io/v1alpha1
kind: ApplicationSet
metadata:
  name: shop
spec:
  template:
    metadata:
      name: '{{cluster}}-shop'
    spec:
      source:
        chart: shop
        helm:
          values: |
            replicas: 2
            extraDeploy:
              - apiVersion: networking.k8s.io/v1
                kind: Ingress
                metadata:
                  name: shop
                spec:
                  rules:
                    - host: '{{cluster}}.example.com'
                      http:
                        paths:
                          - backend:
                              service:
                                name: web  # the front end
                                port:
                                  name: http
                            pathType: ImplementationSpecific
