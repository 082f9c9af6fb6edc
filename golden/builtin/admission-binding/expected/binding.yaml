apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: replicas
spec:
  policyName: replicas
  paramRef:
    name: limits
    parameterNotFoundAction: Deny
  validationActions:
  - Deny
