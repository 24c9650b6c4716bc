- name: upper case in the path
  pod: {containers: [{image: public.example.com/App:1}]}
  expect: {verdict: reject}
  says: |
    [image-invalid] Container "app" has the invalid image "public.example.com/App:1": its path must be in lower case. Write it as HOST/PATH:TAG.
  kubelet: InvalidImageName

- name: a tag that was left empty
  pod: {containers: [{image: "public.example.com/app:"}]}
  expect: {verdict: reject}
  says: |
    [image-invalid] Container "app" has the invalid image "public.example.com/app:": its tag must be 1 to 128 letters, digits, "_", "." or "-", the last two not first. Write it as HOST/PATH:TAG.
  kubelet: InvalidImageName

- name: a variable that was never filled in
  pod: {initContainers: [{name: setup, image: "${REGISTRY}/app:1"}]}
  expect: {verdict: reject}
  says: |
    [image-invalid] Container "setup" has the invalid image "${REGISTRY}/app:1": it holds a variable that was never filled in. Write it as HOST/PATH:TAG.
  kubelet: InvalidImageName

- name: a blank image in a template is a placeholder
  as: Deployment
  pod: {containers: [{image: " "}]}
  expect: {verdict: accept}

- name: a verified image is there
  settings: &verify {images: {verify: ["*.example.com/*"]}}
  expect: {verdict: accept, lookups: 1}
  kubelet: Running

- name: a registry that refuses the policy server proves nothing
  settings: *verify
  pod: {containers: [{image: "registry.example.com/app:2"}]}
  expect: {verdict: warn}
  says: |
    Warning: [lookup-failed] Image "registry.example.com/app:2" could not be checked: the registry refuses the policy server. Set the PolicyServer's imagePullSecret, or take the image out of images.verify. That is for the policy's administrator.
  kubelet: ErrImagePull

- name: an image that is never pulled is not verified
  settings: *verify
  pod: {containers: [{image: "public.example.com/app:local", imagePullPolicy: Never}]}
  expect: {verdict: accept, lookups: 0}
  kubelet: ErrImageNeverPull

- name: a wildcard in the host does not reach into the path
  settings: *verify
  pod: {containers: [{image: "registry.k8s.io/a.example.com/app:1"}]}
  expect: {verdict: accept, lookups: 0}
  kubelet: ErrImagePull

- name: a pattern that lets the pod choose the host is not asked about
  settings: {images: {verify: ["*o*/*", "*.com/*", "*example.com/*"]}}
  pod: {containers: [{image: "public.example.com/app:2"}]}
  expect: {verdict: warn, lookups: 0}
  says: |
    Warning: [lookup-failed] Image "public.example.com/app:2", and any like it, could not be checked: its pattern under images.verify would let any pod choose the host that is called. Spell out the registry's domain, as in *.example.com/*.
  kubelet: ErrImagePull
