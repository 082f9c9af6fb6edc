format: 1
project: tekton
rules:
  - id: tekton-task-v1
    summary: Task v1 calls a step's resources computeResources, and has no PipelineResources.
    kinds: Task
    from: tekton.dev/v1beta1
    to: tekton.dev/v1
    old-body: [{"spec.steps[].resources": {is: present}}, {spec.stepTemplate.resources: {is: present}}]
    steps:
      - each: spec
        steps: &task
          - &no-resources
            steps:
              - if: {resources: {not: {is: empty}}}
                manual: {at: resources, say: PipelineResources are gone., next: "Use workspaces, results and tasks such as git-clone."}
              - drop: resources
          - each: ["steps[]", stepTemplate]
            steps:
              - each: [ports, livenessProbe, readinessProbe, startupProbe, lifecycle, stdin, stdinOnce, tty,
                  terminationMessagePath, terminationMessagePolicy]
                steps:
                  - manual: {say: "A step no longer has {key}.", next: "Remove it, or move the work to a sidecar."}
          - if: {stepTemplate.name: {not: [null, ""]}}
            manual: {at: stepTemplate.name, say: A step template no longer has a name., next: Remove it.}
          - drop: stepTemplate.name
          - each: ["steps[]", "sidecars[]", stepTemplate]
            steps:
              - &compute {rename: {resources: computeResources}}
    example:
      before: |
        apiVersion: tekton.dev/v1beta1
        kind: Task
        metadata:
          name: build
        spec:
          steps:
            - name: build
              image: golang
              resources:
                requests:
                  cpu: "2"
      after: |
        apiVersion: tekton.dev/v1
        kind: Task
        metadata:
          name: build
        spec:
          steps:
            - name: build
              image: golang
              computeResources:
                requests:
                  cpu: "2"

  - id: tekton-pipeline-v1
    summary: Pipeline v1 fetches bundles through a resolver, and holds v1 tasks.
    kinds: Pipeline
    from: tekton.dev/v1beta1
    to: tekton.dev/v1
    old-body: [{"spec.tasks[].taskRef.bundle": {is: present}}, {"spec.tasks[].taskSpec.steps[].resources": {is: present}}]
    steps:
      - each: spec
        steps: &pipeline
          - *no-resources
          - each: ["tasks[]", "finally[]", "tasks[].pipelineSpec.tasks[]", "tasks[].pipelineSpec.finally[]"]
            steps:
              - if: {conditions: {is: present}}
                manual: {at: conditions, say: Conditions are gone., next: Use a `when` expression.}
              - &runs-task
                steps:
                  - *no-resources
                  - each: taskSpec
                    steps: *task
                  - if: {taskRef.kind: ClusterTask}
                    note: {at: taskRef.kind, say: ClusterTask is gone from Tekton 1.0., next: Fetch a Task with the `cluster` resolver.}
                  - &bundles
                    each: [taskRef, pipelineRef]
                    steps:
                      - if: {bundle: {is: present}}
                        steps:
                          - if: [{resolver: {is: present}}, {params: {is: present}}, {name: {is: absent}}]
                            manual: {at: bundle, say: "A bundle needs a name, and no resolver beside it.", next: Correct the reference.}
                          - note: {at: bundle, say: The bundle is now fetched by a resolver., next: Check that enable-bundles-resolver is on.}
                          - move: {from: bundle, to: "params[0].value"}
                          - move: {from: name, to: "params[1].value"}
                          - move: {from: kind, to: "params[2].value"}
                          - if: {$key: taskRef, "params[2]": {is: absent}}
                            set: {path: "params[2].value", value: Task}
                          - if: {"params[2]": {is: absent}}
                            set: {path: "params[2].value", value: Pipeline}
                          - set: {path: "params[0].name", value: bundle, before: value}
                          - set: {path: "params[1].name", value: name, before: value}
                          - set: {path: "params[2].name", value: kind, before: value}
                          - set: {path: resolver, value: bundles, before: params}
    example:
      before: |
        apiVersion: tekton.dev/v1beta1
        kind: Pipeline
        metadata:
          name: release
        spec:
          tasks:
            - name: build
              taskRef:
                name: build
                bundle: example.com/tasks:1
      after: |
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
                    value: example.com/tasks:1
                  - name: name
                    value: build
                  - name: kind
                    value: Task

  - id: tekton-taskrun-v1
    summary: TaskRun v1 calls its overrides stepSpecs and sidecarSpecs.
    kinds: TaskRun
    from: tekton.dev/v1beta1
    to: tekton.dev/v1
    old-body: [{spec.stepOverrides: {is: present}}, {spec.sidecarOverrides: {is: present}}]
    steps:
      - each: spec
        steps:
          - *runs-task
          - &overrides
            steps:
              - each: ["stepOverrides[]", "sidecarOverrides[]"]
                steps: [*compute]
              - rename: {stepOverrides: stepSpecs, sidecarOverrides: sidecarSpecs}
    example:
      before: |
        apiVersion: tekton.dev/v1beta1
        kind: TaskRun
        metadata:
          name: build-1
        spec:
          taskRef:
            name: build
          stepOverrides:
            - name: build
              resources:
                requests:
                  cpu: "4"
      after: |
        apiVersion: tekton.dev/v1
        kind: TaskRun
        metadata:
          name: build-1
        spec:
          taskRef:
            name: build
          stepSpecs:
            - name: build
              computeResources:
                requests:
                  cpu: "4"

  - id: tekton-pipelinerun-v1
    summary: PipelineRun v1 keeps the settings for its tasks in taskRunTemplate.
    kinds: PipelineRun
    from: tekton.dev/v1beta1
    to: tekton.dev/v1
    old-body: [{spec.serviceAccountName: {is: present}}, {spec.podTemplate: {is: present}}, {spec.timeout: {is: present}}]
    steps:
      - each: spec
        steps:
          - *no-resources
          - *bundles
          - each: pipelineSpec
            steps: *pipeline
          - if: {serviceAccountNames: {is: present}}
            manual: {at: serviceAccountNames, say: serviceAccountNames is gone., next: Name each account in taskRunSpecs.}
          - move: {from: serviceAccountName, to: taskRunTemplate.serviceAccountName}
          - move: {from: podTemplate, to: taskRunTemplate.podTemplate}
          - move: {from: timeout, to: timeouts.pipeline}
          - each: taskRunSpecs[]
            steps:
              - *overrides
              - rename: {taskServiceAccountName: serviceAccountName, taskPodTemplate: podTemplate}
    example:
      before: |
        apiVersion: tekton.dev/v1beta1
        kind: PipelineRun
        metadata:
          name: release-1
        spec:
          pipelineRef:
            name: release
          serviceAccountName: builder
          timeout: 2h
      after: |
        apiVersion: tekton.dev/v1
        kind: PipelineRun
        metadata:
          name: release-1
        spec:
          pipelineRef:
            name: release
          taskRunTemplate:
            serviceAccountName: builder
          timeouts:
            pipeline: 2h

  - id: tekton-v1alpha1
    summary: Tekton's alpha kinds had inputs and outputs where there are now parameters, workspaces and results.
    kinds: [Task, Pipeline, TaskRun, PipelineRun]
    from: tekton.dev/v1alpha1
    advice: Move inputs.params to params, replace PipelineResources by workspaces, set tekton.dev/v1beta1, and run kubefix again.
    example:
      before: |
        apiVersion: tekton.dev/v1alpha1
        kind: Task
        metadata:
          name: build
        spec:
          inputs:
            params:
              - name: revision

  - id: tekton-withdrawn
    summary: ClusterTask, Condition, PipelineResource and Run were withdrawn.
    kinds: [ClusterTask, Condition, PipelineResource, Run]
    from: [tekton.dev/v1alpha1, tekton.dev/v1beta1]
    advice: >-
      Write a ClusterTask as a Task in one namespace and fetch it with the `cluster` resolver, a Condition as a `when`
      expression, a PipelineResource as a task with a workspace, and a Run as a CustomRun.
    example:
      before: |
        apiVersion: tekton.dev/v1beta1
        kind: ClusterTask
        metadata:
          name: lint
        spec:
          steps:
            - name: lint
              image: lint
