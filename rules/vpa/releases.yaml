format: 1
project: vpa
releases:
  - {image: [autoscaling/vpa-recommender, autoscaling/vpa-updater, autoscaling/vpa-admission-controller]}
  - {chart: vpa, from: fairwinds, versions: {"0.1": "0.8", "1.7": "0.13", "4.0": "1.0", "4.8": "1.4", "5.0": "1.7"}}
