# No cloud is available, so the kubelet shows only that these pods start.

- &unlabelled
  name: the account has Azure's client id, and the pod lacks the label
  as: Deployment
  account: {metadata: {name: app, annotations: {azure.workload.identity/client-id: "1111"}}}
  pod: &pod {serviceAccountName: app}
  expect: {verdict: warn}
  says: |
    Warning: [cloud-identity-inactive] ServiceAccount "app" has an Azure client id, but the pod does not ask for its token. Give the pod the label azure.workload.identity/use: "true".

- <<: *unlabelled
  name: the pod has the label
  metadata: {labels: {azure.workload.identity/use: "true"}}
  expect: {verdict: accept}
  says: ""

- <<: *unlabelled
  name: it projects Azure's token itself
  pod: {<<: *pod, volumes: [{name: azure, projected: {sources: [{serviceAccountToken: {path: t, audience: "api://AzureADTokenExchange"}}]}}]}
  expect: {verdict: accept}
  says: ""

- {<<: *unlabelled, name: a Pod on its own is told too, as: null, kubelet: Running}

- <<: *unlabelled
  name: nobody would hear of it for the pod of a controller
  as: null
  owned: true
  expect: {verdict: accept, lookups: 0}
  says: ""

- <<: *unlabelled
  name: unless the check rejects
  settings: {enforceOn: pods, checks: {cloud-identity-inactive: reject}}
  as: null
  owned: true
  expect: {verdict: reject}
  says: |
    [cloud-identity-inactive] ServiceAccount "app" has an Azure client id, but the pod does not ask for its token. Give the pod the label azure.workload.identity/use: "true".

- name: AWS's role is on the pod
  as: Deployment
  metadata: &role {annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::1:role/app"}}
  expect: {verdict: warn}
  says: |
    Warning: [cloud-identity-inactive] The pod has the annotation eks.amazonaws.com/role-arn, but AWS looks for it on the ServiceAccount. Move it to ServiceAccount "default", or to one for this pod alone.

- name: and on the account too
  as: Deployment
  account: {metadata: *role}
  metadata: *role
  expect: {verdict: accept}

- name: the keys are misspelt, or a label
  as: Deployment
  account:
    metadata:
      annotations: {eks.amazon.com/role-arn: x, iam.gke.io/service-account: x}
      labels: {azure.workload.identity/client-id: "1111"}
  expect: {verdict: warn}
  says: |
    Warning: [cloud-identity-inactive] ServiceAccount "default" has the annotation "eks.amazon.com/role-arn", which AWS's webhook reads only if it has that prefix. Did you mean eks.amazonaws.com/role-arn?
    Warning: [cloud-identity-inactive] ServiceAccount "default" has azure.workload.identity/client-id as a label. Make it an annotation.
    Warning: [cloud-identity-inactive] ServiceAccount "default" has the annotation "iam.gke.io/service-account", which nothing reads. Did you mean iam.gke.io/gcp-service-account?

- name: other keys of those families are no near miss
  as: Deployment
  account: {metadata: {annotations: {eks.amazonaws.com/audience: x, azure.workload.identity/tenant-id: x, iam.gke.io/return-principal-id-as-email: "true"}}}
  expect: {verdict: accept}

- name: a pod on the host's network gets the node's Google identity
  as: DaemonSet
  account: &google {metadata: {annotations: {iam.gke.io/gcp-service-account: app@example.com}}}
  pod: {hostNetwork: true}
  expect: {verdict: warn}
  says: |
    Warning: [cloud-identity-inactive] The pod is on the host's network, so it gets the node's Google identity, not that of ServiceAccount "default". Turn hostNetwork off, or give the node's identity those rights.

- name: any other gets its account's
  as: DaemonSet
  account: *google
  expect: {verdict: accept}

- name: a stored pod got no token for its AWS role
  audit: true
  owned: true
  account: &aws {metadata: {<<: *role, name: app}}
  pod: *pod
  expect: {verdict: reject}
  says: |
    [cloud-identity-inactive] ServiceAccount "app" has an AWS role, but the pod got no token for it. Create the pod again: it is older than the annotation, or AWS's webhook missed it.

- name: it got one
  audit: true
  account: *aws
  pod: {<<: *pod, volumes: [{name: aws-iam-token, projected: {sources: [{serviceAccountToken: {path: token, audience: sts.amazonaws.com}}]}}]}
  expect: {verdict: accept}

- name: in admission, AWS's webhook may be yet to come
  account: *aws
  pod: *pod
  expect: {verdict: accept}
  kubelet: Running

- name: AWS's webhook may have another prefix
  account: {metadata: {name: app, annotations: {sts.amazonaws.com/role-arn: "arn:aws:iam::111111111111:role/app"}}}
  pod: {serviceAccountName: app, containers: [{env: [{name: AWS_WEB_IDENTITY_TOKEN_FILE, value: /aws/token}]}]}
  expect: {verdict: accept}
  kubelet: Running

- name: the role with which the kubelet pulls from ECR is no typo
  account: {metadata: {name: till, annotations: {eks.amazonaws.com/ecr-role-arn: "arn:aws:iam::111111111111:role/pull"}}}
  as: Deployment
  pod: {serviceAccountName: till}
  expect: {verdict: accept}

- &label-on-the-account
  name: Azure's label is on the account, in the place of the pod
  account: {metadata: {name: till, labels: &azure-label {azure.workload.identity/use: "true"}}}
  as: Deployment
  pod: {serviceAccountName: till}
  expect: {verdict: warn}
  says: |
    Warning: [cloud-identity-inactive] azure.workload.identity/use is a label of ServiceAccount "till", but Azure's webhook only reads the pod's labels. Give the pod the label azure.workload.identity/use: "true".

- <<: *label-on-the-account
  name: or on the workload
  account: {metadata: {name: till}}
  request: &labelled-workload {object: {metadata: {labels: *azure-label}}}
  says: |
    Warning: [cloud-identity-inactive] azure.workload.identity/use is a label of the workload, but Azure's webhook only reads the pod's labels. Give the pod the label azure.workload.identity/use: "true".

- <<: *label-on-the-account
  name: or it is an annotation
  account: {metadata: {name: till}}
  metadata: {annotations: *azure-label}
  says: |
    Warning: [cloud-identity-inactive] azure.workload.identity/use is an annotation of the pod, but Azure's webhook only reads the pod's labels. Give the pod the label azure.workload.identity/use: "true".

- &label-everywhere
  <<: *label-on-the-account
  name: a chart may put that label on every object
  metadata: {labels: *azure-label}
  request: *labelled-workload
  expect: {verdict: accept}
  says: ""

- {<<: *label-everywhere, name: and a pod may opt out, metadata: {labels: {azure.workload.identity/use: "false"}}}
