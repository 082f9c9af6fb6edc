# Add to .gitlab-ci.yml. The CI/CD variable KUBEFIX_SOURCE is kubefix's git URL.
kubefix:
  image: python:3.13
  before_script:
    - pip install --quiet "git+$KUBEFIX_SOURCE"
  script:
    - kubefix check --target 1.34 --format gitlab --fail-on never > gl-code-quality-report.json
    - kubefix check --target 1.34
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
