import sys

from kubernetes import client, config
from kubernetes.client import BatchV1beta1Api, V1beta1CronJob, V1ObjectMeta


def cron_job(name: str) -> V1beta1CronJob:
    pod = client.V1PodTemplateSpec(
        spec=client.V1PodSpec(restart_policy="Never", containers=[client.V1Container(name=name, image="busybox")])
    )
    spec = client.V1beta1CronJobSpec(
        schedule="0 3 * * *",  # at night
        job_template=client.V1beta1JobTemplateSpec(spec=client.V1JobSpec(template=pod)),
    )
    return V1beta1CronJob(api_version="batch/v1beta1", kind="CronJob", metadata=V1ObjectMeta(name=name), spec=spec)


def submit(api: BatchV1beta1Api, body):
    return api.create_namespaced_cron_job("default", body)


if __name__ == "__main__":
    config.load_kube_config(sys.argv[1])
    created = submit(BatchV1beta1Api(), cron_job("nightly"))
    print(created.api_version)
