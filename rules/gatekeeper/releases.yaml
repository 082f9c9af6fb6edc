format: 1
project: gatekeeper
releases:
  # Other projects have a chart of this name.
  - {chart: gatekeeper, from: open-policy-agent}
  - {image: openpolicyagent/gatekeeper}
  - {url: open-policy-agent/gatekeeper}
