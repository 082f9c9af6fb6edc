format: 1
project: istio
releases:
  - {chart: istiod}
  - {chart: base, from: istio}
  - {image: [istio/pilot, istio-release/pilot]}
  - {url: istio/istio}
  - {kind: IstioOperator, field: spec.tag}
