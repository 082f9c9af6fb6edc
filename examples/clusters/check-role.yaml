# What `kubefix cluster check` reads, and no more. It can write nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubefix-check
rules:
  # Helm's records. RBAC cannot select by label, so this lets the holder read every Secret.
  # To do without it, pass --ignore helm-release.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get, list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [get]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get]
  - nonResourceURLs: [/metrics]
    verbs: [get]
  # The resources that have had an API removed.
  - apiGroups: [admissionregistration.k8s.io]
    resources:
      [externaladmissionhookconfigurations, initializerconfigurations, mutatingadmissionpolicies,
       mutatingadmissionpolicybindings, mutatingwebhookconfigurations, validatingadmissionpolicies,
       validatingadmissionpolicybindings, validatingwebhookconfigurations]
    verbs: [list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    verbs: [list]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [list]
  - apiGroups: [apps]
    resources: [controllerrevisions, daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [auditregistration.k8s.io]
    resources: [auditsinks]
    verbs: [list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs]
    verbs: [list]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests, clustertrustbundles, podcertificaterequests]
    verbs: [list]
  - apiGroups: [coordination.k8s.io]
    resources: [leasecandidates, leases]
    verbs: [list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list]
  - apiGroups: [extensions]
    resources:
      [daemonsets, deployments, ingresses, networkpolicies, podsecuritypolicies, replicasets, thirdpartyresources]
    verbs: [list]
  - apiGroups: [flowcontrol.apiserver.k8s.io]
    resources: [flowschemas, prioritylevelconfigurations]
    verbs: [list]
  - apiGroups: [lifecycle.k8s.io]
    resources: [evictionrequests, evictions]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [clustercidrs, ingressclasses, ingresses, ipaddresses, networkpolicies, servicecidrs]
    verbs: [list]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    verbs: [list]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets, podsecuritypolicies]
    verbs: [list]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings, clusterroles, rolebindings, roles]
    verbs: [list]
  - apiGroups: [resource.k8s.io]
    resources:
      [deviceclasses, devicetaintrules, podschedulingcontexts, podschedulings, resourceclaimparameters, resourceclaims,
       resourceclaimtemplates, resourceclasses, resourceclassparameters, resourcepoolstatusrequests, resourceslices]
    verbs: [list]
  - apiGroups: [scheduling.k8s.io]
    resources: [podgroups, priorityclasses, workloads]
    verbs: [list]
  - apiGroups: [settings.k8s.io]
    resources: [podpresets]
    verbs: [list]
  - apiGroups: [storage.k8s.io]
    resources: [csidrivers, csinodes, csistoragecapacities, storageclasses, volumeattachments, volumeattributesclasses]
    verbs: [list]
  - apiGroups: [storagemigration.k8s.io]
    resources: [storageversionmigrations]
    verbs: [list]
  # Add-ons. Leave out those that the cluster lacks.
  - apiGroups:
      [acme.cert-manager.io, addons.cluster.x-k8s.io, apps.openshift.io, authentication.istio.io,
       authorization.openshift.io, autoscaling.k8s.io, bootstrap.cluster.x-k8s.io, build.openshift.io, cert-manager.io,
       certmanager.k8s.io, cilium.io, cloud.google.com, cluster.x-k8s.io, config.istio.io,
       controlplane.cluster.x-k8s.io, elbv2.k8s.aws, exp.cluster.x-k8s.io, expansion.gatekeeper.sh, external-secrets.io,
       externaldata.gatekeeper.sh, flux.weave.works, gateway.k8s.aws, gateway.networking.k8s.io, helm.fluxcd.io,
       helm.integrations.flux.weave.works, helm.toolkit.fluxcd.io, image.openshift.io, image.toolkit.fluxcd.io,
       integreatly.org, kafka.strimzi.io, karpenter.k8s.aws, karpenter.sh, keda.k8s.io, kubernetes-client.io,
       kustomize.toolkit.fluxcd.io, kyverno.io, metallb.io, monitoring.coreos.com, mutations.gatekeeper.sh,
       network.openshift.io, networking.gke.io, networking.istio.io, networking.x-k8s.io,
       notification.toolkit.fluxcd.io, oauth.openshift.io, opentelemetry.io, poc.autoscaling.k8s.io,
       project.openshift.io, quota.openshift.io, rbac.istio.io, route.openshift.io, secrets-store.csi.x-k8s.io,
       security.istio.io, security.openshift.io, serving.knative.dev, snapshot.storage.k8s.io, source.toolkit.fluxcd.io,
       tekton.dev, telemetry.istio.io, template.openshift.io, templates.gatekeeper.sh, traefik.containo.us,
       user.openshift.io]
    resources: ["*"]
    verbs: [list]
