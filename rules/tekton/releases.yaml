format: 1
project: tekton
releases:
  - {label: pipeline.tekton.dev/release}
  - {url: [tektoncd/pipeline, tekton-releases/pipeline]}
