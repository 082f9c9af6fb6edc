format: 1
project: tekton
# The releases are those of Tekton Pipelines.
apis:
  - {api: tekton.dev/v1alpha1, kinds: &kinds [Task, Pipeline, TaskRun, PipelineRun], removed: "0.39"}
  - {api: tekton.dev/v1beta1, kinds: *kinds, deprecated: "0.50"}
  - {api: tekton.dev/v1, kinds: *kinds, introduced: "0.43"}
  - {api: tekton.dev/v1alpha1, kinds: ClusterTask, removed: "0.39"}
  - {api: tekton.dev/v1beta1, kinds: ClusterTask, deprecated: "0.41", removed: "1.0"}
  - {api: tekton.dev/v1alpha1, kinds: Condition, removed: "0.37"}
  - {api: tekton.dev/v1alpha1, kinds: PipelineResource, removed: "0.46"}
  - {api: tekton.dev/v1alpha1, kinds: Run, removed: "0.47"}
holders:
  - {api: [triggers.tekton.dev/v1alpha1, triggers.tekton.dev/v1beta1], kind: TriggerTemplate, path: "spec.resourcetemplates[]"}
