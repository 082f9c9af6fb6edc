apiVersion: admissionregistration.k8s.io/v1beta1
kind: ValidatingWebhookConfiguration
metadata:
  name: quota
webhooks:
  - name: quota.example.com
    clientConfig:
      service: {name: quota, namespace: platform}
