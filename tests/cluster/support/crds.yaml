# Enough of Kubewarden's kinds to store an install. KUBEWARDEN_CRDS names the real ones instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: policyservers.policies.kubewarden.io}
spec:
  group: policies.kubewarden.io
  scope: Cluster
  names: {kind: PolicyServer, plural: policyservers}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusteradmissionpolicies.policies.kubewarden.io}
spec:
  group: policies.kubewarden.io
  scope: Cluster
  names: {kind: ClusterAdmissionPolicy, plural: clusteradmissionpolicies}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          x-kubernetes-preserve-unknown-fields: true
          properties:
            spec:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              properties:
                # Kubewarden's own webhook has this rule.
                policyServer:
                  type: string
                  x-kubernetes-validations: [{rule: self == oldSelf, message: the field is immutable}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: admissionpolicies.policies.kubewarden.io}
spec:
  group: policies.kubewarden.io
  scope: Namespaced
  names: {kind: AdmissionPolicy, plural: admissionpolicies}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
