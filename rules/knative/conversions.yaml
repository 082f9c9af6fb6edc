format: 1
project: knative
rules:
  - id: knative-serving-v1
    summary: Knative Serving v1 has one template with a list of containers, and a traffic list in place of modes.
    kinds: [Service, Route, Configuration, Revision]
    from: [serving.knative.dev/v1alpha1, serving.knative.dev/v1beta1]
    to: serving.knative.dev/v1
    old-body: [{spec.runLatest: {is: present}}, {spec.revisionTemplate: {is: present}}, {spec.template.spec.container: {is: present}}]
    steps:
      - each: spec
        steps:
          - each: [release, manual]
            steps:
              - manual: {say: "The mode {key} is gone.", next: Write spec.template and spec.traffic instead.}
          - each: [build, runLatest.configuration.build, pinned.configuration.build]
            steps:
              - manual: {say: Knative no longer builds images., next: "Build the image elsewhere, and remove this field."}
          - move: {from: runLatest.configuration.revisionTemplate, to: template}
          - move: {from: runLatest.configuration.template, to: template}
          - move: {from: pinned.configuration.revisionTemplate, to: template}
          - move: {from: pinned.configuration.template, to: template}
          - move: {from: revisionTemplate, to: template}
          - if: {pinned.revisionName: {is: present}}
            steps:
              - move: {from: pinned.revisionName, to: "traffic[0].revisionName"}
              - set: {path: "traffic[0].percent", value: 100}
          - drop: [generation, runLatest.configuration.generation, pinned.configuration.generation]
          - each: [runLatest, pinned]
            steps:
              - manual: {say: "v1 has no place for the rest of {key}.", next: Write spec.template instead.}
          - each: traffic[]
            steps:
              - rename: {name: tag}
          - each: [., template.spec]
            steps:
              - each: [buildRef, buildName, concurrencyModel, servingState]
                steps:
                  - manual: {say: "{key} is gone.", next: Remove it. containerConcurrency limits requests now.}
              - if: {container: {is: present}, containers: {is: present}}
                manual: {at: container, say: Both container and containers are set., next: Keep one of the two.}
              - move: {from: container, to: containers, at: end}
    example:
      before: |
        apiVersion: serving.knative.dev/v1alpha1
        kind: Service
        metadata:
          name: hello
        spec:
          runLatest:
            configuration:
              revisionTemplate:
                spec:
                  container:
                    image: example.com/hello
      after: |
        apiVersion: serving.knative.dev/v1
        kind: Service
        metadata:
          name: hello
        spec:
          template:
            spec:
              containers:
              - image: example.com/hello

  - id: knative-domainmapping
    summary: DomainMapping moved to v1beta1 unchanged. There is no v1.
    kinds: DomainMapping
    from: serving.knative.dev/v1alpha1
    to: serving.knative.dev/v1beta1
    example:
      before: |
        apiVersion: serving.knative.dev/v1alpha1
        kind: DomainMapping
        metadata:
          name: hello.example.com
        spec:
          ref:
            apiVersion: serving.knative.dev/v1
            kind: Service
            name: hello
      after: |
        apiVersion: serving.knative.dev/v1beta1
        kind: DomainMapping
        metadata:
          name: hello.example.com
        spec:
          ref:
            apiVersion: serving.knative.dev/v1
            kind: Service
            name: hello
