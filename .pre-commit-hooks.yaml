# Both hooks read the whole repository, because a chart's files, or a base and its overlays, must change together.
- id: kubefix-check
  name: kubefix check
  description: Refuse Kubernetes APIs that the target has removed or deprecated.
  entry: kubefix check
  language: python
  exclude: &prose (?i)\.(md|markdown|rst|adoc|txt)$
  types: [text]
  pass_filenames: false
- id: kubefix-fix
  name: kubefix rewrite
  description: Fix Kubernetes APIs that the target has removed or deprecated.
  entry: kubefix rewrite
  language: python
  exclude: *prose
  types: [text]
  pass_filenames: false
