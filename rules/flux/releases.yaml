format: 1
project: flux
releases:
  - {comment: "Flux Version:"}
  - {label: app.kubernetes.io/version}
  - {url: fluxcd/flux2}
  - {kind: FluxInstance, field: spec.distribution.version}
  - {kind: HelmRelease, field: spec.values.instance.distribution.version}
  # The artifact that an OCIRepository installs Flux from.
  - {chart: flux-manifests}
  - chart: flux2
    versions: {"0.1": "0.20", "1.0": "0.31", "2.0": "0.36", "2.7": "0.41", "2.9": "2.0", "2.10": "2.1", "2.12": "2.2",
      "2.13": "2.3", "2.14": "2.4", "2.15": "2.5", "2.16": "2.6", "2.17": "2.7", "2.18": "2.8"}
  - image: fluxcd/source-controller
    versions: {"0.1": "0.1", "0.16": "0.18", "0.22": "0.28", "0.26": "0.32", "0.33": "0.38", "0.35": "0.40", "1.0": "2.0",
      "1.1": "2.1", "1.2": "2.2", "1.3": "2.3", "1.4": "2.4", "1.5": "2.5", "1.6": "2.6", "1.7": "2.7", "1.8": "2.8"}
  - image: fluxcd/kustomize-controller
    versions: {"0.1": "0.1", "0.15": "0.18", "0.22": "0.28", "0.27": "0.32", "0.32": "0.38", "0.34": "0.40", "1.0": "2.0",
      "1.1": "2.1", "1.2": "2.2", "1.3": "2.3", "1.4": "2.4", "1.5": "2.5", "1.6": "2.6", "1.7": "2.7", "1.8": "2.8"}
  - image: fluxcd/helm-controller
    versions: {"0.1": "0.1", "0.12": "0.18", "0.18": "0.28", "0.23": "0.32", "0.28": "0.38", "0.30": "0.40", "0.35": "2.0",
      "0.36": "2.1", "0.37": "2.2", "1.0": "2.3", "1.1": "2.4", "1.2": "2.5", "1.3": "2.6", "1.4": "2.7", "1.5": "2.8"}
