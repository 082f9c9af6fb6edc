format: 1
project: traefik
releases:
  - chart: traefik
    versions: {"1.0": "1.7", "3.0": "2.0", "17.0": "2.9", "22.3": "2.10", "26.1": "2.11", "28.0": "3.0", "30.0": "3.1",
      "33.0": "3.2", "34.1": "3.3", "36.0": "3.4", "37.0": "3.5", "37.3": "3.6"}
  - {chart: traefik, from: truecharts, versions: {}}
  - {image: [traefik, mirrored-library-traefik]}
  - {url: traefik/traefik}
