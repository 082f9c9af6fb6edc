apiVersion: tekton.dev/v1
kind: Pipeline
metadata:
  name: release
spec:
  tasks:
    - name: build
      taskRef:
        resolver: bundles
        params:
          - name: bundle
            value: example.com/tasks:1 # pinned
          - name: name
            value: build
          - name: kind
            value: Task
  finally:
    - name: report
      taskSpec:
        steps:
          - name: report
            image: example.com/report
            computeResources:
              limits: {memory: 64Mi}
---
apiVersion: triggers.tekton.dev/v1beta1
kind: TriggerTemplate
metadata:
  name: push
spec:
  resourcetemplates:
    - apiVersion: tekton.dev/v1
      kind: PipelineRun
      metadata:
        generateName: release-
      spec:
        pipelineRef:
          name: release
        taskRunTemplate:
          serviceAccountName: $(tt.params.account)
---
apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: release-1
spec:
  pipelineRef: {name: release}
  timeouts:
    pipeline: 2h
  taskRunTemplate:
    podTemplate:
      nodeSelector: {pool: builds}
  taskRunSpecs:
    - pipelineTaskName: build
      serviceAccountName: builder
      stepSpecs:
        - name: compile
          computeResources:
            requests: {cpu: "4"}
---
apiVersion: tekton.dev/v1
kind: TaskRun
metadata:
  name: keeps-its-own
spec:
  taskRef: {name: lint}
  serviceAccountName: builder
  timeout: 5m
---
apiVersion: tekton.dev/v1beta1
kind: Task
metadata:
  name: with-resources
spec:
  resources:
    inputs: [{name: source, type: git}]
