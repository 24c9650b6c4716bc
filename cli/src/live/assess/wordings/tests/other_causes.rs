use crate::live::assess::wordings::other_cause;

const CONFIG: &str = "CreateContainerConfigError";
const SANDBOX: &str = "FailedCreatePodSandBox";

#[test]
fn a_recognised_cause_is_named() {
    for (reason, message, part_of_cause) in [
        ("FailedCreate", "exceeded quota: small", "ResourceQuota"),
        (
            "FailedCreate",
            r#"pods "token-api-1" is forbidden: maximum cpu usage per Container is 1, but limit is 2"#,
            "LimitRange",
        ),
        (
            "FailedCreate",
            r#"pods "a" is forbidden: violates PodSecurity "baseline:latest": privileged"#,
            "Pod Security",
        ),
        (
            "FailedCreate",
            r#"admission webhook "labels.example" denied the request: no team"#,
            "webhook",
        ),
        (
            "FailedCreate",
            r#"pods "a" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'b' denied request: no team"#,
            "policy",
        ),
        (
            "FailedCreate",
            r#"pods "a" is forbidden: pod rejected: RuntimeClass "kata" not found"#,
            "RuntimeClass",
        ),
        (CONFIG, r#"configmap "db" not found"#, "ConfigMap"),
        (CONFIG, "couldn't find key url in ConfigMap shop/secret-settings", "key"),
        (CONFIG, "container has runAsNonRoot and image will run as root", "runAsNonRoot"),
        (CONFIG, r#"failed to prepare subPath for volumeMount "v" of container "a""#, "subPath"),
        (
            "FailedMount",
            r#"MountVolume.SetUp failed for volume "secret" : configmap "token" not found"#,
            "ConfigMap",
        ),
        (
            "FailedAttachVolume",
            r#"Multi-Attach error for volume "pv" Volume is already used"#,
            "another node",
        ),
        (
            SANDBOX,
            r#"rpc error: code = Unknown desc = failed to setup network for sandbox "1f": no addresses"#,
            "network",
        ),
        (
            "StartError",
            r#"unable to start container process: exec: "/a": stat /a: no such file or directory: unknown"#,
            "command",
        ),
        ("Terminated", "Pod was terminated in response to imminent node shutdown.", "shut down"),
        ("Evicted", "", "evicted"),
        ("OOMKilled", "restarts: 3", "memory"),
        ("OutOfcpu", "", "no room"),
        ("Unschedulable", "", "scheduler"),
    ] {
        let cause = other_cause(reason, message);
        assert!(cause.is_some_and(|cause| cause.contains(part_of_cause)), "{message}: {cause:?}");
    }
}

#[test]
fn what_may_be_about_credentials_has_no_other_cause() {
    for (reason, message) in [
        ("DeadlineExceeded", "exceeded quota: small"),
        ("BackoffLimitExceeded", "Job has reached the specified backoff limit"),
        (
            "FailedCreate",
            r#"admission webhook "p.example" denied the request: imagePullSecrets is required"#,
        ),
        ("FailedCreate", r#"admission webhook "p.example" denied the request: the pod must…"#),
        (CONFIG, r#"secret "configmap" not found"#),
        (CONFIG, "couldn't find key url in Secret shop/db"),
        ("FailedMount", "failed to sync secret cache: timed out waiting for the condition"),
        (
            "FailedMount",
            r#"MountVolume.SetUp failed for volume "v" : [configmap "a" not found, secret "b" not found]"#,
        ),
        ("FailedMount", "rpc error: code = PermissionDenied desc = exceeded quota: logins"),
        (
            "FailedMount",
            "driver name secrets-store.csi.k8s.io not found in the list of registered CSI drivers",
        ),
        (
            SANDBOX,
            r#"failed to get sandbox image "r.example/pause:3": unexpected status: 401 Unauthorized"#,
        ),
        (SANDBOX, r#"failed to setup network for sandbox "1f": connection is unauthorized"#),
        (
            "StartError",
            r#"error mounting "/pods/1/volume-subpaths/v/a/0" to rootfs at "/a": not a directory"#,
        ),
        ("", ""),
    ] {
        assert_eq!(other_cause(reason, message), None, "{message}");
    }
}
