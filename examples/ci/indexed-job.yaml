# Migrates the repositories of a list in four shards. It needs:
#   Kubernetes 1.29 or later, for backoffLimitPerIndex;
#   an image with git and kubefix in it;
#   the ConfigMap `fleet`, with the key repositories.txt;
#   the Secret `fleet`, with the key token, which may push;
#   the claim `fleet-reports`, which is ReadWriteMany and supports file locks.
# Afterwards: kubefix bulk --merge /reports/report-*-of-4.json
apiVersion: batch/v1
kind: Job
metadata:
  name: kubefix-fleet
spec:
  completionMode: Indexed
  completions: 4
  parallelism: 4
  backoffLimitPerIndex: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: kubefix
          image: registry.example.com/kubefix:0.2.0
          command:
            - sh
            - -c
            # The index counts from 0, and shards from 1. A shard that ends with exit code 2 runs again.
            - |
              git config --global credential.helper '!f() { echo username=kubefix; echo "password=$TOKEN"; }; f'
              kubefix bulk --from /fleet/repositories.txt --target 1.34 --push \
                --shard "$((JOB_COMPLETION_INDEX + 1))/4" --output /reports || [ $? = 1 ]
          env:
            - name: TOKEN
              valueFrom:
                secretKeyRef: {name: fleet, key: token}
          volumeMounts:
            - {name: fleet, mountPath: /fleet}
            - {name: reports, mountPath: /reports}
      volumes:
        - name: fleet
          configMap: {name: fleet}
        - name: reports
          persistentVolumeClaim: {claimName: fleet-reports}
