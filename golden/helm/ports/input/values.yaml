ingress:
  enabled: false
  port: 80
  secure: false
  hosts:
    - {name: a.example.com, port: 8080}
    - {name: b.example.com, port: web}
service:
  port: 8000
