# Save as .github/workflows/kubefix.yml. OWNER/kubefix is where you host or fetch kubefix.
name: kubefix
on:
  pull_request:
  push:
    branches: [main]
permissions:
  actions: read  # upload-sarif needs it in a private repository
  contents: read
  security-events: write
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: OWNER/kubefix@main
        with:
          target: "1.34"
          sarif-file: kubefix.sarif
      - if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: kubefix.sarif
