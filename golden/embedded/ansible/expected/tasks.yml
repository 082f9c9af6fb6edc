- name: Schedule the export
  kubernetes.core.k8s:
    definition:
      apiVersion: batch/v1
      kind: CronJob
      metadata:
        name: "{{ job_name }}"
      spec:
        schedule: "0 1 * * *"
        jobTemplate: "{{ job }}"

- name: Expose the shop
  k8s:
    api_version: networking.k8s.io/v1
    kind: Ingress
    name: shop
    definition:
      spec:
        defaultBackend:
          service:
            name: "{{ service }}"
            port:
              number: 80

- name: A port of either type
  k8s:
    definition:
      apiVersion: extensions/v1beta1
      kind: Ingress
      metadata: {name: admin}
      spec:
        backend:
          serviceName: admin
          servicePort: "{{ port }}"

- name: One path for each tenant
  k8s:
    definition: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: tenants
      spec:
        rules:
      {% for tenant in tenants %}
          - host: {{ tenant }}.example.com
            http:
              paths:
                - path: /
                  pathType: ImplementationSpecific
                  backend:
                    service:
                      name: {{ tenant | lower }}
                      port:
                        number: 80
      {% endfor %}

- name: Look it up
  k8s_info:
    api_version: extensions/v1beta1
    kind: Ingress
  register: found
