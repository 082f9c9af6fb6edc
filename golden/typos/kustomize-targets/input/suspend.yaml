apiVersion: btach/v1
kind: Job
metadata: {name: migrate}
spec: {suspend: true}
