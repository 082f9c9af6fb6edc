on: pull_request
jobs:
  preview:
    runs-on: ubuntu-latest
    steps:
      - name: Expose
        run: |
          kubectl config use-context ${{ vars.CONTEXT }}
          cat <<'EOF' | kubectl apply -f -
          apiVersion: networking.k8s.io/v1
          kind: Ingress
          metadata:
            name: pr-${{ github.event.number }}
          spec:
            defaultBackend:
              service:
                name: ${{ env.SERVICE }}
                port:
                  number: 80
          EOF

          echo done
