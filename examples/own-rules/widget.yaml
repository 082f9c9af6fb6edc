apiVersion: acme.internal/v1alpha1
kind: Widget
metadata:
  name: checkout
spec:
  size: 3 # one for each zone
  colour: green
