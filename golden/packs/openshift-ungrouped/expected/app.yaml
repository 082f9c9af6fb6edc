apiVersion: template.openshift.io/v1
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
- apiVersion: image.openshift.io/v1
  kind: ImageStream
  metadata:
    name: ${NAME}
- apiVersion: apps.openshift.io/v1 # scaled by hand
  kind: DeploymentConfig
  metadata:
    name: ${NAME}
  spec:
    replicas: ${{REPLICAS}}
---
apiVersion: route.openshift.io/v1
kind: RouteList
items:
- apiVersion: route.openshift.io/v1
  kind: Route
  metadata:
    name: shop
  spec:
    to: {kind: Service, name: shop}
