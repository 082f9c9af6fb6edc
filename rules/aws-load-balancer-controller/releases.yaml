format: 1
project: aws-load-balancer-controller
releases:
  - chart: aws-load-balancer-controller
    versions: {"1.0": "2.0", "1.1": "2.1", "1.2": "2.2", "1.3": "2.3", "1.4": "2.4", "1.5": "2.5", "1.6": "2.6", "1.7": "2.7",
      "1.8": "2.8", "1.9": "2.9", "1.10": "2.10", "1.11": "2.11", "1.12": "2.12", "1.13": "2.13", "1.14": "2.14",
      "1.15": "2.15", "1.16": "2.16", "1.17": "2.17",
      "3.0": "3.0", "3.1": "3.1", "3.2": "3.2", "3.3": "3.3", "3.4": "3.4", "3.5": "3.5"}
  - {image: [aws-load-balancer-controller, aws-alb-ingress-controller]}
  - {url: kubernetes-sigs/aws-load-balancer-controller}
