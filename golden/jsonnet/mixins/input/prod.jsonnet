(import 'base.libsonnet') + {
  front+: { spec+: { backend+: { serviceName: 'prod' } } },
  budget+: { spec+: { minAvailable: 2 } },
}
