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
              - apiVersion: extensions/v1beta1
                kind: Ingress
                metadata:
                  name: shop
                spec:
                  rules:
                    - host: '{{cluster}}.example.com'
                      http:
                        paths:
                          - backend:
                              serviceName: web  # the front end
                              servicePort: http
