(import 'k.libsonnet').batch.v1beta1.cronJob.new('export')
