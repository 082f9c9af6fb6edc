apiVersion: v1
kind: Template
metadata:
  name: shop
parameters:
- name: NAME
  value: shop
objects:
- apiVersion: v1
  kind: Service
  metadata:
    name: ${NAME}
- apiVersion: v1
  kind: ImageStream
  metadata:
    name: ${NAME}
- apiVersion: v1 # scaled by hand
  kind: DeploymentConfig
  metadata:
    name: ${NAME}
  spec:
    replicas: ${{REPLICAS}}
---
apiVersion: v1
kind: RouteList
items:
- apiVersion: v1
  kind: Route
  metadata:
    name: shop
  spec:
    to: {kind: Service, name: shop}
