resources:
  - ../base
patchesStrategicMerge:
  - strategy.yaml
