apiVersion: v1
type: postrenderer/v1
name: kubefix
version: 0.2.0
runtime: subprocess
runtimeConfig:
  platformCommand:
    - command: kubefix-post-renderer
