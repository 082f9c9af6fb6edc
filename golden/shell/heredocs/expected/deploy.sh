#!/bin/bash
set -eu
API=batch/v1
NAME=${1:-shop}

kubectl apply -f - <<EOF
# Nightly.
apiVersion: $API
kind: CronJob
metadata:
  name: $NAME
spec:
  schedule: "0 1 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: job
            image: `echo job`
            args: ["echo \$HOME"]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${NAME}
spec:
  rules:
  - host: $(echo "$NAME" | tr -d ')').example.com
    http:
      paths:
      - path: /api(/|$)(.*)
        pathType: ImplementationSpecific
        backend:
          service:
            name: "${NAME}-web" # the front end
            port:
              number: 80
EOF

role() {
	cat <<-'EOF' | kubectl apply -f -
	apiVersion: networking.k8s.io/v1
	kind: Ingress
	metadata:
	  name: quoted
	  annotations:
	    snippet: return 301 $request_uri;
	spec:
	  defaultBackend:
	    service:
	      name: web
	      port:
	        name: http
	EOF
}
role

echo "apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: \"$NAME\"" | kubectl apply -f -
