# Kyverno's policies. ../controllers.yaml explains the form.
- input: &list {apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{generate: {namespace: "{{x}}", cloneList: {namespace: other, kinds: [v1/Secret], selector: {matchLabels: {shared: "yes"}}}}}]}}
  makes: [any/k]
- input:
  - *list
  - &shared {apiVersion: v1, kind: Secret, metadata: {name: a, namespace: other, labels: {shared: "yes"}}, stringData: {k: x}}
  - {apiVersion: v1, kind: Secret, metadata: {name: b, namespace: other}, stringData: {k: x}}
  makes: [a/k]
  finds: {a/other: secret-key-missing, b/k: secret-missing}
- input: {apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{generate: {cloneList: {namespace: other, kinds: [v1/ConfigMap]}}}, {generate: {cloneList: {namespace: shop, kinds: [v1/Secret]}}}]}}
  finds: {a/k: secret-missing}
- input: [*shared, {apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{generate: {kind: Secret, name: b, namespace: shop, clone: {namespace: other, name: a}}}]}}]
  makes: [b/k]
  finds: {b/other: secret-key-missing}
- input: {apiVersion: kyverno.io/v1, kind: ClusterPolicy, spec: {rules: [{generate: {foreach: [{kind: Secret, name: "{{element}}-credentials"}]}}]}}
  makes: [a-credentials/k]
  finds: {a/k: secret-missing}
- input: {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, spec: {generate: [{expression: 'generator.Apply(object.metadata.name, [resource.Get("v1", "secrets", "other", "a"), resource.Get("v1", "configmaps", "other", "b")])'}]}}
  makes: [a]
  finds: {b/k: secret-missing}
- input: {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, spec: {generate: [{expression: 'generator.apply("third", [resource.get("v1", "secrets", "other", "a")])'}]}}
  finds: {a/k: secret-missing}
- input: [*shared, {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, spec: {variables: [{expression: "resource.List('v1', 'secrets', 'other')"}]}}]
  makes: [a/k, any/k]
  finds: {a/other: secret-key-missing}
- input: {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, spec: {variables: [{expression: '{"kind": dyn("Secret"), "metadata": dyn({"name": dyn("db-" + variables.team)})}'}]}}
  makes: [db-a/k]
  finds: {a/k: secret-missing}
- input: {apiVersion: policies.kyverno.io/v1, kind: GeneratingPolicy, spec: {generate: [{template: {value: "kind: ConfigMap\nmetadata: {name: b}\n---\nkind: Secret\nmetadata:\n  name: (( x ))-credentials\n  namespace: (( x ))\n"}}]}}
  makes: [a-credentials/k]
  finds: {b/k: secret-missing}
- input: {apiVersion: policies.kyverno.io/v1, kind: NamespacedGeneratingPolicy, metadata: {namespace: other}, spec: {generate: [{expression: 'generator.apply([resource.get("v1", "secrets", "other", "a")])'}]}}
  finds: {a/k: secret-missing}
