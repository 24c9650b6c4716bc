- name: a subPath names no key
  secrets: &conf {conf: {stringData: {app.conf: x}}}
  pod:
    volumes: &whole [{name: files, secret: {secretName: conf}}]
    containers: [{volumeMounts: [{name: files, mountPath: /etc/app, subPath: app.cnof}]}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" mounts subPath "app.cnof" of volume "files", which has no such file, so it gets an empty folder. Did you mean "app.conf"?
  kubelet: Running
  probe: {run: test -f /etc/app, succeeds: false}

- name: it names a key
  secrets: *conf
  pod: {volumes: *whole, containers: &by-key [{volumeMounts: [{name: files, mountPath: /etc/app, subPath: app.conf}]}]}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: test -f /etc/app, succeeds: true}

- name: items give that key another path
  secrets: *conf
  pod:
    volumes: &renamed [{name: files, secret: {secretName: conf, items: [{key: app.conf, path: conf/main}]}}]
    containers: *by-key
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" mounts subPath "app.conf" of volume "files", which has no such file, so it gets an empty folder. Add that key to the Secret, or correct the path.
  kubelet: Running
  probe: {run: test -f /etc/app, succeeds: false}

- name: it names a folder that items make
  secrets: *conf
  pod: {volumes: *renamed, containers: [{volumeMounts: [{name: files, mountPath: /etc/app, subPath: conf}]}]}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: test -f /etc/app/main, succeeds: true}

- name: a ConfigMap of the projection may have the file
  secrets: *conf
  pod:
    volumes: [{name: files, projected: {sources: [{secret: {name: conf}}, {configMap: {name: more, optional: true}}]}}]
    containers: [{volumeMounts: [{name: files, mountPath: /etc/app, subPath: other}]}]
  expect: {verdict: accept}
  kubelet: Running

- name: mode 0640 shuts out a user of another group
  secrets: *conf
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000}
    volumes: &for-the-group [{name: files, secret: {secretName: conf, defaultMode: 0o640}}]
    containers: &mounting [{volumeMounts: &mounts [{name: files, mountPath: /files}]}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-unreadable] Container "app" runs as a non-root user, who cannot read Secret "conf" in volume "files": it belongs to root, with mode 0640. Set the pod's securityContext.fsGroup, or the mode 0444.
  kubelet: Running
  probe: {run: &read "true </files/app.conf", succeeds: false}

- name: with no runAsGroup, the group may be 0
  secrets: *conf
  pod: {securityContext: {runAsUser: 1000}, volumes: *for-the-group, containers: *mounting}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *read, succeeds: true}

- name: and so it is with that supplemental group
  secrets: *conf
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000, supplementalGroups: [0]}
    volumes: *for-the-group
    containers: *mounting
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *read, succeeds: true}

- name: an item's own mode shuts out the container's own user
  secrets: *conf
  pod:
    volumes: [{name: files, projected: {sources: [{secret: {name: conf, items: [{key: app.conf, path: app.conf, mode: 0o400}]}}]}}]
    containers: [{volumeMounts: *mounts, securityContext: {runAsUser: 1000}}]
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-unreadable] Container "app" runs as a non-root user, who cannot read Secret "conf" in volume "files": it belongs to root, with mode 0400. Set the pod's securityContext.fsGroup, or the mode 0444.
  kubelet: Running
  probe: {run: *read, succeeds: false}

- name: fsGroup makes even 0400 readable
  secrets: *conf
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000, fsGroup: 2000}
    volumes: &for-root [{name: files, secret: {secretName: conf, defaultMode: 0o400}}]
    containers: *mounting
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *read, succeeds: true}

- name: a container that runs as root can read it
  secrets: *conf
  pod:
    securityContext: {runAsUser: 1000}
    volumes: *for-root
    containers: [{volumeMounts: *mounts, securityContext: {runAsUser: 0}}]
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: *read, succeeds: true}

- name: a projected token is given to its user, whatever the mode
  pod:
    securityContext: {runAsUser: 1000, runAsGroup: 1000}
    volumes: [{name: files, projected: {defaultMode: 0o400, sources: [{serviceAccountToken: {path: token}}]}}]
    containers: *mounting
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: "true </files/token", succeeds: true}

- name: a flag points at a file that the Secret lacks
  secrets: *conf
  pod:
    volumes: *whole
    containers: [{args: [--config=/conf/app.cnf], volumeMounts: &at-conf [{name: files, mountPath: /conf}]}]
  as: Deployment
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" has an argument that points at "app.cnf" in volume "files", which has no such file. Did you mean "app.conf"?

- name: a file that another argument reads is not offered
  secrets: *conf
  pod: {volumes: *whole, containers: [{command: [app, /conf/app.conf], args: [/conf/apq.conf], volumeMounts: *at-conf}]}
  as: Deployment
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" has an argument that points at "apq.conf" in volume "files", which has no such file. Add that key to the Secret, or correct the path.

- name: a script, a pattern, a variable and the folder itself are not judged
  secrets: *conf
  pod:
    volumes: *whole
    containers: [{command: [sh, -c, /conf/run.sh || true], args: [--all=/conf/*.pem, /conf/$(NAME), --dir=/conf/, /other/a], volumeMounts: *at-conf}]
  as: Deployment
  expect: {verdict: accept}

- &kaniko
  name: kaniko wants its credentials under another name
  secrets: {conf: {credentials: registry.example.com}}
  pod: {volumes: *whole, containers: &builder [{volumeMounts: &kanikos [{name: files, mountPath: /kaniko/.docker/}]}]}
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-missing] Container "app" looks for its registry credentials at "config.json" in volume "files", which has no such file. Give the volume items: [{key: .dockerconfigjson, path: config.json}].
  kubelet: Running
  probe: {run: test -f /kaniko/.docker/config.json, succeeds: false}

- <<: *kaniko
  name: so does whatever reads DOCKER_CONFIG
  pod: {volumes: *whole, containers: [{env: [{name: DOCKER_CONFIG, value: /conf}], volumeMounts: *at-conf}]}
  probe: {run: test -f /conf/config.json, succeeds: false}

- <<: *kaniko
  name: the fix gives it that name
  pod: {volumes: [{name: files, secret: {secretName: conf, items: [{key: .dockerconfigjson, path: config.json}]}}], containers: *builder}
  expect: {verdict: accept}
  says: ""
  probe: {run: test -f /kaniko/.docker/config.json, succeeds: true}

- name: only the node knows what a subPathExpr picks
  secrets: {conf: {stringData: {blue: a}}}
  pod:
    automountServiceAccountToken: false
    volumes: *whole
    containers:
      - env: [{name: SIDE, value: blue}, {name: KUBECONFIG, value: /kubeconfig}]
        volumeMounts:
          - {name: files, mountPath: /var/run/secrets/kubernetes.io/serviceaccount/token, subPathExpr: $(SIDE)}
          - {name: files, mountPath: /kubeconfig, subPathExpr: $(SIDE)}
  expect: {verdict: accept}
  kubelet: Running
  probe: {run: test -f /var/run/secrets/kubernetes.io/serviceaccount/token, succeeds: true}

- &owner
  name: defaultUser gives the files to the container's user
  secrets: *conf
  as: Deployment
  pod: &owned
    securityContext: {runAsUser: 1000}
    volumes: [{name: files, secret: {secretName: conf, defaultMode: 256, defaultUser: 1000}}]
    containers: [{volumeMounts: *at-conf}]
  expect: {verdict: accept}
- {<<: *owner, name: who may be the image's, pod: {<<: *owned, securityContext: {runAsNonRoot: true}}}
- {<<: *owner, name: so does that of a projection, pod: {<<: *owned, volumes: [{name: files, projected: {defaultMode: 256, defaultUser: 1000, sources: [{secret: {name: conf}}]}}]}}
- {<<: *owner, name: so does an item's user, pod: {<<: *owned, volumes: [{name: files, secret: {secretName: conf, items: [{key: app.conf, path: a, mode: 256, user: 1000}]}}]}}

- <<: *owner
  name: another user is still shut out
  pod: &shut-out {<<: *owned, securityContext: {runAsUser: 2000}}
  expect: {verdict: warn}
  says: |
    Warning: [secret-file-unreadable] Container "app" runs as a non-root user, who cannot read Secret "conf" in volume "files": it belongs to user 1000, with mode 0400. Set the pod's securityContext.fsGroup, or the mode 0444.
- {<<: *owner, name: OpenShift gives the pod a group, pod: *shut-out, account: {metadata: {annotations: {openshift.io/internal-registry-pull-secret-ref: default-dockercfg-abcde}}}}
- {<<: *owner, name: and the pod may show that it is meant for it, pod: *shut-out, metadata: {annotations: {openshift.io/required-scc: restricted-v2}}}
