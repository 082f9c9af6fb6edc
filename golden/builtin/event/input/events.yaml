apiVersion: events.k8s.io/v1beta1
kind: Event
metadata:
  name: scaled
eventTime: "2020-05-01T10:00:00.000000Z"
type: Normal
action: Scale
reason: Busy
reportingController: example.com/scaler
reportingInstance: scaler-1
regarding:
  kind: Pod
  namespace: default
  name: web
series:
  count: 2
  lastObservedTime: "2020-05-01T10:05:00.000000Z"
  state: Ongoing
---
apiVersion: events.k8s.io/v1beta1
kind: Event
metadata:
  name: vague
reason: Busy
