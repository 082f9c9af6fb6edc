image: k8s.gcr.io/pause:3.6
