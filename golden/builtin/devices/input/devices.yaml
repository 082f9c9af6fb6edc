apiVersion: resource.k8s.io/v1beta1
kind: ResourceClaimTemplate
metadata:
  name: gpus
spec:
  spec:
    devices:
      requests:
      - name: gpu
        deviceClassName: gpu.example.com
        allocationMode: ExactCount
        count: 2 # one for each worker
---
apiVersion: resource.k8s.io/v1alpha3
kind: ResourceSlice
metadata:
  name: node-1
spec:
  driver: gpu.example.com
  nodeName: node-1
  allNodes: false
  pool:
    name: node-1
    generation: 1
    resourceSliceCount: 1
  devices:
  - name: gpu-0
    basic:
      attributes:
        model:
          string: large
      capacity:
        memory: 80Gi
---
apiVersion: resource.k8s.io/v1alpha3
kind: DeviceClass
metadata:
  name: gpu.example.com
spec:
  suitableNodes:
    nodeSelectorTerms: []
