apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: expose
spec:
  rules:
    - name: ingress
      generate:
        apiVersion: networking.k8s.io/v1beta1
        kind: Ingress
        name: "{{request.object.metadata.name}}"
        data:
          spec:
            backend:
              serviceName: "{{request.object.metadata.name}}"
              servicePort: 80
