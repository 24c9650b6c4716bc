- name: a value that was made with echo
  secrets: &echoed {db: {stringData: {PASSWORD: "s3cret\n"}}}
  pod: &whole {containers: [{envFrom: [{secretRef: {name: db}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-env-newline] Container "app" reads key "PASSWORD" of Secret "db" as a variable, but it ends in a line break. Unless the line break is meant, store the value with printf or echo -n.
  kubelet: Running
  probe: {run: 'test "$PASSWORD" = s3cret', succeeds: false}

- name: several lines, JSON, and a file may end in a newline
  secrets: {<<: *echoed, text: {stringData: {CA: "one\ntwo\n", KEY: "{}\n", PASSWORD: s3cret}}}
  pod:
    volumes: [{name: files, secret: {secretName: db}}]
    containers: [{envFrom: [{secretRef: {name: text}}], volumeMounts: &mounts [{name: files, mountPath: /files}]}]
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: 'test "$PASSWORD" = s3cret', succeeds: true}

- name: plain text under data decodes to bytes that are not UTF-8
  secrets: &garbled {db: {data: {TOKEN: q7Zr9xKp2mVt8wLs4nYc6hJd}}}
  pod: *whole
  expect: {verdict: warn}
  says: |
    Warning: [secret-env-invalid] Container "app" reads key "TOKEN" of Secret "db" as a variable, but it is not UTF-8. If it is plain text under data, move it to stringData. Otherwise mount it as a file.
    Warning: The pod will not start until secret-env-invalid is fixed. The request was admitted because this check only warns.
  kubelet: CreateContainerError

- name: those bytes can be a file, and any text a variable
  secrets: {<<: *garbled, text: {stringData: {WORD: päß}}}
  pod:
    volumes: [{name: files, secret: {secretName: db}}]
    containers: [{envFrom: [{secretRef: {name: text}}], volumeMounts: *mounts}]
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: 'test "$WORD" = päß', succeeds: true}

- name: a value of 128 KiB is too long for a variable
  secrets: {db: {filler: 131072}}
  pod: *whole
  expect: {verdict: warn}
  says: |
    Warning: [secret-env-invalid] Container "app" reads key "V" of Secret "db" as a variable, but it is over Linux's limit of 128 KiB. Mount it as a file.
    Warning: The pod will not start until secret-env-invalid is fixed. The request was admitted because this check only warns.
  kubelet: Error

- name: one that is a little shorter is not
  secrets: {db: {filler: 131069}}
  pod: *whole
  expect: {verdict: accept}
  kubelet: Running

- name: a password is used before it is defined
  secrets: &db {db: {stringData: {password: s3cret}}}
  pod:
    containers:
      - env:
          - &url {name: URL, value: "pg://app:$(PASSWORD)@db"}
          - &password {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
  expect: {verdict: warn}
  says: |
    Warning: [secret-env-order] Container "app" uses "PASSWORD" in variable "URL" before it is defined, so it is not filled in. Move "PASSWORD" above "URL" in env.
  kubelet: Running
  probe: {run: &filled 'test "$URL" = pg://app:s3cret@db', succeeds: false}

- name: it is defined first, or escaped
  secrets: *db
  pod: {containers: [{env: [{name: HELP, value: $$(PASSWORD)}, *password, *url]}]}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *filled, succeeds: true}

- name: envFrom defines it earlier
  secrets: {<<: *db, all: {stringData: {PASSWORD: s3cret}}}
  pod: {containers: [{envFrom: [{secretRef: {name: all}}], env: [*url, *password]}]}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *filled, succeeds: true}

- name: so may a ConfigMap
  secrets: *db
  pod: {containers: [{envFrom: [{configMapRef: {name: all, optional: true}}], env: [*url, *password]}]}
  expect: {verdict: accept}
  kubelet: Running

- name: a variable that must hold a path holds the file
  secrets: &key {gcp: {stringData: {key.json: '{"type": "service_account"}', path: /bin/sh}}}
  pod: {containers: [{env: [{name: GOOGLE_APPLICATION_CREDENTIALS, valueFrom: {secretKeyRef: {name: gcp, key: key.json}}}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" sets GOOGLE_APPLICATION_CREDENTIALS to the content of key "key.json" of Secret "gcp", but it must hold the path of a file. Mount the Secret as a volume, and set the variable to that file's path.
  kubelet: Running
  probe: {run: &is-a-file 'test -f "$GOOGLE_APPLICATION_CREDENTIALS"', succeeds: false}

- name: by envFrom too
  secrets: {db: {stringData: {KUBECONFIG: "kind: Config\nusers: []\n"}}}
  pod: *whole
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" sets KUBECONFIG to the content of key "KUBECONFIG" of Secret "db", but it must hold the path of a file. Mount the Secret as a volume, and set the variable to that file's path.
  kubelet: Running
  probe: {run: 'test -f "$KUBECONFIG"', succeeds: false}

- name: it holds a path, and another variable the file
  secrets: *key
  pod:
    containers:
      - env:
          - {name: GOOGLE_APPLICATION_CREDENTIALS, valueFrom: {secretKeyRef: {name: gcp, key: path}}}
          - {name: GOOGLE_CREDENTIALS, valueFrom: {secretKeyRef: {name: gcp, key: key.json}}}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *is-a-file, succeeds: true}

- name: it points at a file that the volume lacks
  secrets: *key
  pod:
    volumes: &gcp [{name: files, secret: {secretName: gcp}}]
    containers: [{volumeMounts: *mounts, env: [{name: GOOGLE_APPLICATION_CREDENTIALS, value: /files/keys.json}]}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" points GOOGLE_APPLICATION_CREDENTIALS at "keys.json" in volume "files", which has no such file. Did you mean "key.json"?
  kubelet: Running
  probe: {run: *is-a-file, succeeds: false}

- name: it points at one that is there, and other variables may point anywhere
  secrets: *key
  pod:
    volumes: *gcp
    containers:
      - volumeMounts: *mounts
        env: [{name: GOOGLE_APPLICATION_CREDENTIALS, value: /files/key.json}, {name: EXTRA, value: /files/ca.crt}]
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *is-a-file, succeeds: true}

- &hidden
  name: an empty entry hides a value of envFrom
  secrets: {db: {stringData: {PASSWORD: s3cret, PORT: "25", BLANK: ""}}}
  pod: {containers: [{envFrom: &from-db [{secretRef: {name: db}}], env: [{name: PASSWORD}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-env-shadowed] Container "app" sets "PASSWORD" to nothing, which hides its value in Secret "db". Remove that entry from env.
  kubelet: Running
  probe: {run: 'test "$PASSWORD" = s3cret', succeeds: false}
- {<<: *hidden, name: or that of an earlier entry, pod: {containers: [{env: [&keyed {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: PASSWORD}}}, {name: PASSWORD, value: ""}]}]}}
- {<<: *hidden, name: or one under a prefix, secrets: {db: {stringData: {WORD: s3cret}}}, pod: {containers: [{envFrom: [{prefix: PASS, secretRef: {name: db}}], env: [{name: PASSWORD}]}]}}

- <<: *hidden
  name: a real value is meant, and an empty one that hides nothing is fine
  pod: {containers: [{envFrom: *from-db, env: [{name: PORT, value: "587"}, {name: BLANK}, {name: OTHER}, {name: PASSWORD}, *keyed]}]}
  expect: {verdict: accept}
  says: ""
  probe: {run: 'test "$PASSWORD" = s3cret', succeeds: true}
