format: 1
project: kubernetes
rules:
  - id: resourceclaim-v1
    summary: Resource claims moved to resource.k8s.io/v1, where a plain request stands under `exactly`.
    kinds: [ResourceClaim, ResourceClaimTemplate]
    from: &old [resource.k8s.io/v1alpha3, resource.k8s.io/v1beta1, resource.k8s.io/v1beta2]
    to: &new [resource.k8s.io/v1, resource.k8s.io/v1beta2, resource.k8s.io/v1beta1]
    old-body:
      - {apiVersion: &nested [resource.k8s.io/v1, resource.k8s.io/v1beta2], "spec.devices.requests[].deviceClassName": {is: present}}
      - {apiVersion: *nested, "spec.spec.devices.requests[].deviceClassName": {is: present}}
    steps:
      - each: [spec, spec.spec]
        steps:
          - if: {controller: {is: present}}
            manual:
              at: controller
              say: Allocation by a driver's own controller has no successor.
              next: Use a driver that publishes ResourceSlices, and remove the field.
          - to: *nested
            each: devices.requests[]
            steps:
              - if: {firstAvailable: {is: empty}}
                steps:
                  - move: {from: deviceClassName, to: exactly.deviceClassName}
                  - move: {from: selectors, to: exactly.selectors}
                  - move: {from: allocationMode, to: exactly.allocationMode}
                  - move: {from: count, to: exactly.count}
                  - move: {from: adminAccess, to: exactly.adminAccess}
                  - move: {from: tolerations, to: exactly.tolerations}
                  - move: {from: capacity, to: exactly.capacity}
    example:
      before: |
        apiVersion: resource.k8s.io/v1beta1
        kind: ResourceClaim
        metadata:
          name: gpu
        spec:
          devices:
            requests:
              - name: gpu
                deviceClassName: gpu.example.com
      after: |
        apiVersion: resource.k8s.io/v1
        kind: ResourceClaim
        metadata:
          name: gpu
        spec:
          devices:
            requests:
              - name: gpu
                exactly:
                  deviceClassName: gpu.example.com

  - id: resourceslice-v1
    summary: ResourceSlice moved to resource.k8s.io/v1, where a device's fields are no longer under `basic`.
    kinds: ResourceSlice
    from: *old
    to: *new
    old-body: {apiVersion: *nested, "spec.devices[].basic": {is: present}}
    steps:
      - from: resource.k8s.io/v1alpha3
        each: spec.devices[].basic.capacity.*
        steps:
          - unless: {.: {is: mapping}}
            move: {from: ., to: value}
      - to: *nested
        steps:
          - each: spec.devices[]
            steps:
              - move: {from: basic, to: .}
          - if: {spec.allNodes: false}
            drop: spec.allNodes
    example:
      before: |
        apiVersion: resource.k8s.io/v1beta1
        kind: ResourceSlice
        metadata:
          name: node-1
        spec:
          driver: gpu.example.com
          nodeName: node-1
          pool: {name: node-1, generation: 1, resourceSliceCount: 1}
          devices:
            - name: gpu-0
              basic:
                attributes:
                  model: {string: large}
      after: |
        apiVersion: resource.k8s.io/v1
        kind: ResourceSlice
        metadata:
          name: node-1
        spec:
          driver: gpu.example.com
          nodeName: node-1
          pool: {name: node-1, generation: 1, resourceSliceCount: 1}
          devices:
            - name: gpu-0
              attributes:
                model: {string: large}

  - id: deviceclass-v1
    summary: DeviceClass moved to resource.k8s.io/v1.
    kinds: DeviceClass
    from: *old
    to: *new
    steps:
      - if: {spec.suitableNodes: {is: present}}
        manual:
          at: spec.suitableNodes
          say: suitableNodes has no successor.
          next: Select devices with spec.selectors, and remove the field.
    example:
      before: |
        apiVersion: resource.k8s.io/v1beta1
        kind: DeviceClass
        metadata:
          name: gpu.example.com
        spec:
          selectors:
            - cel: {expression: 'device.driver == "gpu.example.com"'}
      after: |
        apiVersion: resource.k8s.io/v1
        kind: DeviceClass
        metadata:
          name: gpu.example.com
        spec:
          selectors:
            - cel: {expression: 'device.driver == "gpu.example.com"'}

  - id: devicetaintrule-v1
    summary: DeviceTaintRule moved to resource.k8s.io/v1, and selects devices only by driver, pool and name.
    kinds: DeviceTaintRule
    from: [resource.k8s.io/v1alpha3, resource.k8s.io/v1beta2]
    to: *nested
    steps:
      - if: [{spec.deviceSelector.deviceClassName: {is: present}}, {spec.deviceSelector.selectors: {is: present}}]
        manual:
          at: spec.deviceSelector
          say: deviceClassName and selectors are gone, and without them the rule would taint more devices.
          next: Select the devices by driver, pool and name.
    example:
      before: |
        apiVersion: resource.k8s.io/v1alpha3
        kind: DeviceTaintRule
        metadata:
          name: repair
        spec:
          deviceSelector: {driver: gpu.example.com}
          taint: {key: example.com/repair, effect: NoSchedule}
      after: |
        apiVersion: resource.k8s.io/v1
        kind: DeviceTaintRule
        metadata:
          name: repair
        spec:
          deviceSelector: {driver: gpu.example.com}
          taint: {key: example.com/repair, effect: NoSchedule}

  - id: early-dra
    summary: The first two versions of dynamic resource allocation had another model.
    kinds: [ResourceClaim, ResourceClaimTemplate, ResourceClaimParameters, ResourceClass, ResourceClassParameters, ResourceSlice]
    from: [resource.k8s.io/v1alpha1, resource.k8s.io/v1alpha2]
    advice: Upgrade the driver, then write a DeviceClass and claims with `devices.requests` as its documentation shows.
    example:
      before: |
        apiVersion: resource.k8s.io/v1alpha2
        kind: ResourceClass
        metadata:
          name: gpu

  - id: podscheduling
    summary: The scheduler no longer negotiates with drivers through an API object.
    kinds: [PodScheduling, PodSchedulingContext]
    from: [resource.k8s.io/v1alpha1, resource.k8s.io/v1alpha2, resource.k8s.io/v1alpha3]
    advice: It has no successor. Remove the object.
    example:
      before: |
        apiVersion: resource.k8s.io/v1alpha2
        kind: PodSchedulingContext
        metadata:
          name: web-0
