resources:
  - ../base
namePrefix: eu-
commonLabels:
  region: eu
