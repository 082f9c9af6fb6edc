format: 1
project: flux
# The releases are those of Flux itself, not of its controllers.
apis:
  - {api: source.toolkit.fluxcd.io/v1alpha1, kinds: &sources [GitRepository, HelmRepository, HelmChart, Bucket], removed: "0.1"}
  - {api: source.toolkit.fluxcd.io/v1beta1, kinds: *sources, introduced: "0.1", deprecated: "2.0", removed: "2.7"}
  - {api: source.toolkit.fluxcd.io/v1beta2, kinds: *sources, introduced: "0.28", removed: "2.8"}
  - {api: source.toolkit.fluxcd.io/v1beta2, kinds: OCIRepository, introduced: "0.32", removed: "2.8"}
  - {api: source.toolkit.fluxcd.io/v1, kinds: GitRepository, introduced: "2.0"}
  - {api: source.toolkit.fluxcd.io/v1, kinds: [HelmRepository, HelmChart], introduced: "2.3"}
  - {api: source.toolkit.fluxcd.io/v1, kinds: Bucket, introduced: "2.4"}
  - {api: source.toolkit.fluxcd.io/v1, kinds: OCIRepository, introduced: "2.6"}
  - {api: kustomize.toolkit.fluxcd.io/v1alpha1, kinds: Kustomization, removed: "0.1"}
  - {api: kustomize.toolkit.fluxcd.io/v1beta1, kinds: Kustomization, introduced: "0.1", removed: "2.7"}
  - {api: kustomize.toolkit.fluxcd.io/v1beta2, kinds: Kustomization, introduced: "0.18", removed: "2.8"}
  - {api: kustomize.toolkit.fluxcd.io/v1, kinds: Kustomization, introduced: "2.0"}
  - {api: helm.toolkit.fluxcd.io/v2alpha1, kinds: HelmRelease, removed: "0.1"}
  - {api: helm.toolkit.fluxcd.io/v2beta1, kinds: HelmRelease, introduced: "0.1", removed: "2.7"}
  - {api: helm.toolkit.fluxcd.io/v2beta2, kinds: HelmRelease, introduced: "2.2", removed: "2.8"}
  - {api: helm.toolkit.fluxcd.io/v2, kinds: HelmRelease, introduced: "2.3"}
  - {api: notification.toolkit.fluxcd.io/v1alpha1, kinds: &notifications [Receiver, Alert, Provider], removed: "0.1"}
  - {api: notification.toolkit.fluxcd.io/v1beta1, kinds: *notifications, introduced: "0.1", removed: "2.7"}
  - {api: notification.toolkit.fluxcd.io/v1beta2, kinds: *notifications, introduced: "0.38", removed: "2.9"}
  - {api: notification.toolkit.fluxcd.io/v1beta3, kinds: [Alert, Provider], introduced: "2.2"}
  - {api: notification.toolkit.fluxcd.io/v1, kinds: Receiver, introduced: "2.0"}
  - api: [image.toolkit.fluxcd.io/v1alpha1, image.toolkit.fluxcd.io/v1alpha2]
    kinds: &images [ImageRepository, ImagePolicy, ImageUpdateAutomation]
    removed: "0.37"
  - {api: image.toolkit.fluxcd.io/v1beta1, kinds: *images, introduced: "0.16", removed: "2.7"}
  - {api: image.toolkit.fluxcd.io/v1beta2, kinds: [ImageRepository, ImagePolicy], introduced: "0.40", removed: "2.9"}
  - {api: image.toolkit.fluxcd.io/v1beta2, kinds: ImageUpdateAutomation, introduced: "2.3", removed: "2.9"}
  - {api: image.toolkit.fluxcd.io/v1, kinds: *images, introduced: "2.7"}
  - &flux1 {api: [helm.fluxcd.io/v1, flux.weave.works/v1beta1], kinds: HelmRelease, deprecated: "0.1", removed: "2.0"}
  - {<<: *flux1, api: helm.integrations.flux.weave.works/v1alpha2, kinds: FluxHelmRelease}
