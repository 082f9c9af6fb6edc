# Migrates the repositories of repositories.txt in four shards, and joins their reports.
# The variable KUBEFIX_SOURCE is kubefix's git URL. The secret FLEET_TOKEN may push and open pull requests.
name: fleet
on: workflow_dispatch
permissions:
  contents: read
env:
  KUBEFIX_SOURCE: ${{ vars.KUBEFIX_SOURCE }}
jobs:
  migrate:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
      - run: pipx install "git+$KUBEFIX_SOURCE"
      - env:
          GH_TOKEN: ${{ secrets.FLEET_TOKEN }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
        run: |
          gh auth setup-git
          kubefix bulk --from repositories.txt --target 1.34 --shard "$SHARD" --push --pr --fail-on never
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: kubefix-bulk/report-*.json
  report:
    needs: migrate
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - run: pipx install "git+$KUBEFIX_SOURCE"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - run: kubefix bulk --merge report-*.json --format markdown >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: fleet-report
          path: kubefix-bulk/report.*
