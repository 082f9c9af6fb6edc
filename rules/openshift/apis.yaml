format: 1
project: openshift
apis:
  - {api: apps.openshift.io/v1, kinds: DeploymentConfig, introduced: "3.6", deprecated: "4.14"}
  - {api: build.openshift.io/v1, kinds: &build [Build, BuildConfig], introduced: "3.6"}
  - api: image.openshift.io/v1
    kinds: &image [Image, ImageStream, ImageStreamTag, ImageStreamImage, ImageStreamImport, ImageStreamMapping, ImageSignature]
    introduced: "3.6"
  - {api: route.openshift.io/v1, kinds: Route, introduced: "3.6"}
  - {api: template.openshift.io/v1, kinds: Template, introduced: "3.6"}
  - {api: project.openshift.io/v1, kinds: &project [Project, ProjectRequest], introduced: "3.6"}
  - {api: user.openshift.io/v1, kinds: &user [User, Group, Identity, UserIdentityMapping], introduced: "3.6"}
  - api: oauth.openshift.io/v1
    kinds: &oauth [OAuthClient, OAuthClientAuthorization, OAuthAccessToken, OAuthAuthorizeToken]
    introduced: "3.6"
  - api: security.openshift.io/v1
    kinds: &security [SecurityContextConstraints, PodSecurityPolicyReview, PodSecurityPolicySubjectReview, PodSecurityPolicySelfSubjectReview]
    introduced: "3.6"
  - {api: quota.openshift.io/v1, kinds: &quota [ClusterResourceQuota, AppliedClusterResourceQuota], introduced: "3.6"}
  - api: network.openshift.io/v1
    kinds: &network [ClusterNetwork, HostSubnet, NetNamespace, EgressNetworkPolicy]
    introduced: "3.6"
  - api: authorization.openshift.io/v1
    kinds: &authorization [RoleBindingRestriction, SubjectAccessReview, LocalSubjectAccessReview, ResourceAccessReview,
      LocalResourceAccessReview, SelfSubjectRulesReview, SubjectRulesReview]
    introduced: "3.6"
  - &ungrouped {api: v1, kinds: [DeploymentConfig, Route, Template], deprecated: "3.6", removed: "4.11"}
  - {<<: *ungrouped, kinds: *build}
  - {<<: *ungrouped, kinds: *image}
  - {<<: *ungrouped, kinds: *project}
  - {<<: *ungrouped, kinds: *user}
  - {<<: *ungrouped, kinds: *oauth}
  - {<<: *ungrouped, kinds: *security}
  - {<<: *ungrouped, kinds: *quota}
  - {<<: *ungrouped, kinds: *network}
  - {<<: *ungrouped, kinds: *authorization}
  - {api: authorization.openshift.io/v1, kinds: [Policy, PolicyBinding, ClusterPolicy, ClusterPolicyBinding], removed: "3.7"}
  # A Policy in the bare v1 is more often the old scheduler's configuration.
  - {api: v1, kinds: [PolicyBinding, ClusterPolicy, ClusterPolicyBinding], removed: "3.7"}
