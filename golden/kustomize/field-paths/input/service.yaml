apiVersion: v1
kind: Service
metadata:
  name: front
  annotations:
    fallback: $(FALLBACK)
