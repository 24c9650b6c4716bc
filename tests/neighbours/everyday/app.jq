# The application that every row starts from. Words such as `key=token` change it: see README.md.

def defaults: {
  image: "registry.example.com/app:1", pull: "regcred", account: "web", release: "1",
  secret: "database", key: "password", "env-from": "web-env", volume: "web-tls", item: "tls.crt",
  "ships-secret": "database", "ships-keys": "password,user", "ships-credentials": "regcred", "ships-account": "web"
};

def from_words: defaults + (map(capture("(?<key>[^=]+)=(?<value>.*)")) | from_entries);

def secret($name; $keys):
  {apiVersion: "v1", kind: "Secret", metadata: {$name}, data: ($keys | map({(.): ("value" | @base64)}) | add)};

def credentials($name; $host): secret($name; []) + {
  type: "kubernetes.io/dockerconfigjson",
  data: {".dockerconfigjson": ({auths: {($host): {username: "puller", password: "s3cret"}}} | tojson | @base64)}
};

# The cluster does not know the owner's kind, so the garbage collector leaves the Secret alone.
def synced($name; $keys): secret($name; $keys) | .metadata.ownerReferences = [
  {apiVersion: "external-secrets.io/v1", kind: "ExternalSecret", $name, uid: "stand-in", controller: true}
];

def account($name): {apiVersion: "v1", kind: "ServiceAccount", metadata: {$name}};

def namespace_with_its_objects($name):
  {apiVersion: "v1", kind: "Namespace", metadata: {$name}},
  (
    synced("vault-db"; ["password"]),
    credentials("eu-credentials"; "eu.registry.example.com"),
    credentials("team-credentials"; "registry.example.com"),
    credentials("opaque-credentials"; "registry.example.com") + {type: "Opaque"},
    secret("keystore"; []) + {data: {keystore: "AAEC"}},
    account("puller") + {imagePullSecrets: [{name: "team-credentials"}]}
    | .metadata.namespace = $name
  );

def shipped: [
  account(.["ships-account"]),
  secret(.["ships-secret"]; .["ships-keys"] | split(",")),
  secret("web-env"; ["API_KEY"]),
  secret("web-tls"; ["tls.crt", "tls.key"]),
  credentials(.["ships-credentials"]; "registry.example.com")
];

def pod_spec: {
  nodeName: "node1", hostNetwork: true, terminationGracePeriodSeconds: 0,
  serviceAccountName: .account,
  imagePullSecrets: (.pull | split(",") | map({name: .})),
  volumes: [{name: "tls", secret: {secretName: .volume, items: [{key: .item, path: "cert"}]}}],
  containers: [{
    name: "app", image, imagePullPolicy: "Always",
    env: [
      {name: "RELEASE", value: .release},
      {name: "DB_PASSWORD", valueFrom: {secretKeyRef: {name: .secret, key}}}
    ],
    envFrom: [{secretRef: {name: .["env-from"], optional: (.optional == "true")}}],
    volumeMounts: [{name: "tls", mountPath: "/tls"}]
  }]
};

def pod: {apiVersion: "v1", kind: "Pod", metadata: {name: "build"}, spec: pod_spec};

def workload:
  {metadata: {labels: {app: "web"}}, spec: pod_spec} as $template
  | {kind, metadata: ({name: "web"} + if .allow then {annotations: {"pod-credentials/allow": .allow}} else {} end)}
  + if .kind == "CronJob" then {
      apiVersion: "batch/v1",
      # Only the test runs it: February has no 31st.
      spec: {schedule: "0 3 31 2 *", jobTemplate: {spec: {template: ($template | .spec.restartPolicy = "Never")}}}
    } else {
      apiVersion: "apps/v1", spec: {selector: {matchLabels: {app: "web"}}, template: $template}
    } end;

def list: {apiVersion: "v1", kind: "List", items: .};
