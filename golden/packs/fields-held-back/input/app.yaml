apiVersion: v1
kind: Pod
metadata:
  name: agent
  annotations:
    container.seccomp.security.alpha.kubernetes.io/agent: unconfined
    container.apparmor.security.beta.kubernetes.io/agent: runtime/default
spec:
  containers:
    - name: agent
      image: example.com/agent
---
apiVersion: v1
kind: Pod
metadata:
  name: contradicts
  annotations:
    seccomp.security.alpha.kubernetes.io/pod: unconfined
spec:
  securityContext:
    seccompProfile:
      type: RuntimeDefault
  containers:
    - name: agent
      image: example.com/agent
