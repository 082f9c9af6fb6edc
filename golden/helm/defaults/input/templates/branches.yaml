apiVersion: extensions/v1beta1
kind: Deployment
metadata:
  name: branches
spec:
  selector:
    matchLabels: {app: shop}
  strategy:
    {{- if .Values.persistent }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    {{- end }}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: shop
          image: shop:1
