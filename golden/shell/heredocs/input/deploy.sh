#!/bin/bash
set -eu
API=batch/v1beta1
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
apiVersion: extensions/v1beta1
kind: Ingress
metadata:
  name: ${NAME}
spec:
  rules:
  - host: $(echo "$NAME" | tr -d ')').example.com
    http:
      paths:
      - path: /api(/|$)(.*)
        backend:
          serviceName: "${NAME}-web" # the front end
          servicePort: 80
EOF

role() {
	cat <<-'EOF' | kubectl apply -f -
	apiVersion: extensions/v1beta1
	kind: Ingress
	metadata:
	  name: quoted
	  annotations:
	    snippet: return 301 $request_uri;
	spec:
	  backend:
	    serviceName: web
	    servicePort: http
	EOF
}
role

echo "apiVersion: rbac.authorization.k8s.io/v1beta1
kind: Role
metadata:
  name: \"$NAME\"" | kubectl apply -f -
