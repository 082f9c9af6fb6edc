apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata:
  name: expose
spec:
  rules:
    - name: ingress
      generate:
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        name: "{{request.object.metadata.name}}"
        data:
          spec:
            defaultBackend:
              service:
                name: "{{request.object.metadata.name}}"
                port:
                  number: 80
