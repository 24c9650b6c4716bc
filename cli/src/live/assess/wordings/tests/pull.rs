use crate::live::assess::wordings::{PullFailure, PullFailure::*, of_a_pull, other_cause};

/// Each has an image as a pod names it, and as a runtime completes it.
const IMAGES: [(&str, &str); 5] = [
    ("ghcr.io/acme/app:v1", "ghcr.io/acme/app:v1"),
    ("unauthorized", "docker.io/library/unauthorized:latest"),
    ("denied:403/toomanyrequests:429", "denied:403/toomanyrequests:429"),
    ("acme/x509:401", "docker.io/acme/x509:401"),
    ("r.example/app:v1@sha256:429403", "r.example/app@sha256:429403"),
];
const CONTAINERD: &str = r#"rpc error: code = Unknown desc = failed to pull and unpack image "IMAGE": failed to resolve reference "IMAGE""#;
const CRI_O: &str = "initializing source docker://IMAGE";
const DOCKER: &str = "Error response from daemon";
const DNS: PullFailure = Other("the node cannot resolve the registry's name");
const TIME_OUT: PullFailure = Other("the pull timed out");
const PROXY: PullFailure = Other("the node's proxy does not let it reach the registry");
const FAULT: PullFailure = Other("the registry, or a proxy before it, has a fault of its own");

const ERRORS: &[(&str, &str, PullFailure)] = &[
    (CONTAINERD, "IMAGE: not found", Absence),
    (
        CONTAINERD,
        "pull access denied, repository does not exist or may require authorization: server message: insufficient_scope: authorization failed",
        Refusal,
    ),
    (
        CONTAINERD,
        "failed to authorize: failed to fetch oauth token: unexpected status from GET request to https://r.example/token?… 403 Forbidden",
        Refusal,
    ),
    (
        CONTAINERD,
        "failed to authorize: failed to fetch anonymous token: unexpected status: 404 Not Found",
        Unknown,
    ),
    (
        CONTAINERD,
        "failed to authorize: failed to fetch anonymous token: Get \"https://r.example/token?… dial tcp 10.0.0.1:403: i/o timeout",
        TIME_OUT,
    ),
    (CONTAINERD, "unexpected status from HEAD request to URL: 429 Too Many Requests", Limit),
    (CONTAINERD, "unexpected status from HEAD request to URL: 503 Service Unavailable", FAULT),
    (CONTAINERD, "unexpected status from HEAD request to URL: 400 Bad Request", Unknown),
    (CONTAINERD, "no match for platform in manifest: not found", Platform),
    (CONTAINERD, "httpReadSeeker: failed open: content at URL not found: not found", Unknown),
    (CONTAINERD, "httpReadSeeker: failed open: unexpected status code URL: 403 Forbidden", Unknown),
    (CONTAINERD, "rejecting 9000000 byte manifest for IMAGE: not found", Unknown),
    (CONTAINERD, "failed to do request: Head \"URL\": Forbidden", PROXY),
    (CONTAINERD, "failed to do request: Head \"URL?… Forbidden", PROXY),
    (CONTAINERD, "failed to do request: Head \"URL\": Proxy Authentication Required", Unknown),
    (CONTAINERD, "failed to do request: Head \"URL\": host not found", Unknown),
    (CONTAINERD, "failed to do request: Head \"URL\": dial tcp: lookup denied: no such host", DNS),
    (
        CONTAINERD,
        "failed to do request: Head \"URL\": remote error: tls: certificate required",
        Unknown,
    ),
    (CONTAINERD, "mkdir /var/lib/containerd: permission denied: unknown", Unknown),
    (CRI_O, "Requesting bearer token: invalid status code from registry 403 (Forbidden)", Refusal),
    (CRI_O, "reading manifest v1 in IMAGE: requested access to the resource is denied", Refusal),
    (CRI_O, "reading manifest unauthorized in IMAGE: manifest unknown", Absence),
    (CRI_O, "reading manifest v1 in IMAGE: toomanyrequests: Slow down", Limit),
    (CRI_O, "pinging container registry r.example: StatusCode: 403, \"<html>\"", Unknown),
    (CRI_O, "(Mirrors also failed: [m/a:1: manifest unknown]): IMAGE: unauthorized", Refusal),
    (CRI_O, "(Mirrors also failed: [m/a:1: manifest unknown]): IMAGE: i/o timeout", TIME_OUT),
    (
        CRI_O,
        "(Mirrors also failed: [m/a:1: i/o timeout] [n/a:1: denied]): IMAGE: i/o timeout",
        Unknown,
    ),
    (CRI_O, "(Mirrors also failed: [m/a:1: manifest unknown] [n/a…", Unknown),
    (DOCKER, "Head \"URL\": unauthorized", Refusal),
    (DOCKER, "Head \"URL\": denied: Forbidden", Refusal),
    (DOCKER, "manifest for IMAGE not found: manifest unknown: manifest unknown", Absence),
    (DOCKER, "no matching manifest for linux/arm64/v8 in the manifest list entries", Platform),
    (DOCKER, "something that no table knows about IMAGE", Unknown),
];

fn assert_reads(message: &str, expected: PullFailure) {
    for (image, full_name) in IMAGES {
        let message = message
            .replace("IMAGE", full_name)
            .replace("URL", "https://denied:401/v2/unauthorized/manifests/429");
        for (reason, message) in [
            ("Failed", format!("Failed to pull image {image:?}: {message}")),
            (
                "ImagePullBackOff",
                format!("Back-off pulling image {image:?}: ErrImagePull: {message}"),
            ),
            ("ErrImagePull", message),
        ] {
            assert_eq!(of_a_pull(reason, &message, image), expected, "{message}");
        }
    }
}

#[test]
fn an_error_means_the_same_whatever_the_image_is_called() {
    for (runtime, error, expected) in ERRORS {
        assert_reads(&format!("{runtime}: {error}"), *expected);
    }
}

#[test]
fn the_errors_of_several_credentials_are_weighed() {
    let refusal = "unexpected status from HEAD request to URL: 401 Unauthorized";
    for (one, other, expected) in [
        (refusal, "IMAGE: not found", Absence),
        (refusal, "no space left on device", Other("the node's disk is full")),
        (refusal, "unexpected status: 403 Forbidden", Refusal),
        (refusal, "failed to auth…", Refusal),
        (refusal, "i/o timeout", Unknown),
        ("i/o timeout", "no such host", TIME_OUT),
        ("i/o timeout", "something new", Unknown),
    ] {
        let end = if other.ends_with('…') { "" } else { "]" };
        assert_reads(&format!("[{CONTAINERD}: {one}, {CONTAINERD}: {other}{end}"), expected);
    }
}

#[test]
fn the_kubelet_has_words_of_its_own() {
    for (reason, message, expected) in [
        ("ImagePullBackOff", r#"Back-off pulling image "app""#, Untold),
        ("ImagePullBackOff", "", Untold),
        ("ErrImagePull", "", Unknown),
        ("ErrImagePull", "i/o timeout", TIME_OUT),
        ("ErrImagePull", "dial tcp: i/o timeout", TIME_OUT),
        ("ErrImagePull", "pull QPS exceeded", Other("the kubelet limits its own rate of pulls")),
        (
            "ErrImageNeverPull",
            r#"Container image "app" is not present with pull policy of Never"#,
            Unknown,
        ),
        ("RegistryUnavailable", "", Other("the node cannot connect to the registry")),
        ("SignatureValidationFailed", "reading signature from x: 401 Unauthorized", Refusal),
    ] {
        assert_eq!(of_a_pull(reason, message, "app"), expected, "{reason}: {message}");
    }
}

#[test]
fn no_cut_panics_or_turns_a_refusal_into_an_acquittal() {
    for (runtime, error, expected) in ERRORS {
        let message = format!("İ, {runtime}: {error}");
        for (end, _) in message.char_indices() {
            let cut = format!("{}…", &message[..end]);
            let failure = of_a_pull("ErrImagePull", &cut, "");
            assert!(*expected != Refusal || matches!(failure, Refusal | Unknown), "{cut}");
            assert_eq!(other_cause("Failed", &cut), None, "{cut}");
        }
    }
}
