//! The phrases of one failed attempt to pull. Paths are those in the sources of containerd (where
//! 1.x has no `core/`), containers/image, CRI-O, moby, distribution and Kubernetes.

use super::PullFailure::{self, Absence, Limit, Other, Platform, Refusal, Unknown};

pub const FULL_DISK: PullFailure = Other("the node's disk is full");
pub const BAD_SIGNATURE: PullFailure = Other("the node's signature policy rejects the image");
pub const UNREACHABLE: PullFailure = Other("the node cannot connect to the registry");

/// A 403 beside one of these may come from a firewall, or from the storage behind the registry.
/// They mark a download, a request without credentials, and an answer that is not a registry's.
pub const DOUBTS_ABOUT_A_403: &[&str] = &[
    // containerd: core/remotes/docker/httpreadseeker.go.
    "httpReadSeeker",
    // containers/image: docker/{docker_client,errors,distribution_error}.go.
    "fetching blob",
    "pinging container registry",
    "StatusCode: 403",
    "error parsing HTTP 403",
    // moby: daemon/internal/distribution/pull_v2.go.
    "error pulling image configuration",
];
pub const STATUS_403: &[&str] =
    &["403 Forbidden", "403 (Forbidden)", "StatusCode: 403", "HTTP 403"];

/// The first row that fits decides. The codes such as `denied` are those of distribution's
/// registry/api/errcode, and the statuses are as containerd's core/remotes/errors/errors.go and
/// containers/image's docker/errors.go write them. Go itself words the faults of the network.
pub const PHRASES: &[(PullFailure, &[&str])] = &[
    (
        Platform,
        &[
            // containerd: core/images/image.go.
            "no match for platform in manifest",
            // containers/image: internal/manifest/{docker_schema2_list,oci_index}.go.
            "no image found in manifest list for architecture",
            "no image found in image index for architecture",
            // moby: daemon/internal/distribution/{pull_v2,config}.go.
            "no matching manifest for",
            "cannot be used on this platform",
        ],
    ),
    // The proxy wants credentials of the node's, which no pull Secret can give.
    (Unknown, &["proxy authentication required"]),
    // When a proxy refuses a tunnel, Go gives the status's text without its number.
    (
        Other("the node's proxy does not let it reach the registry"),
        &["Get *: Forbidden:", "Head *: Forbidden:", "Post *: Forbidden:"],
    ),
    (Limit, &["too many requests", ": toomanyrequests:", "StatusCode: 429", "HTTP 429"]),
    (
        Refusal,
        &[
            ": unauthorized:",
            ": denied:",
            ": authentication required:",
            "requested access to the resource is denied",
            "401 Unauthorized",
            "401 (Unauthorized)",
            "403 Forbidden",
            "403 (Forbidden)",
            "StatusCode: 401",
            "HTTP 401",
            // containerd: core/remotes/docker/{resolver,authorizer}.go. Docker has the first too.
            "pull access denied",
            "no basic auth credentials",
            // containers/image: docker/errors.go.
            "invalid username/password",
        ],
    ),
    (Absence, &[": manifest unknown", ": name unknown", "repository name not known to registry"]),
    (FULL_DISK, &["no space left on device"]),
    // Kubernetes: pkg/kubelet/images/helpers.go.
    (Other("the kubelet limits its own rate of pulls"), &["pull QPS exceeded"]),
    (Other("the node cannot reach its proxy"), &["proxyconnect tcp"]),
    (Other("the node cannot resolve the registry's name"), &["dial tcp: lookup", "no such host"]),
    (Other("the node does not trust the registry's certificate"), &[": x509:"]),
    (Other("the registry does not speak HTTPS"), &["server gave HTTP response to HTTPS client"]),
    (UNREACHABLE, &["connection refused", "no route to host", "network is unreachable"]),
    (Other("the connection to the registry broke"), &["connection reset by peer"]),
    (
        Other("the pull timed out"),
        &[
            "i/o timeout",
            "TLS handshake timeout",
            "context deadline exceeded",
            "connection timed out",
            "Client.Timeout exceeded",
        ],
    ),
    (
        Other("the registry, or a proxy before it, has a fault of its own"),
        &[
            "internal server error",
            "bad gateway",
            "service unavailable",
            "gateway timeout",
            "gateway time-out",
        ],
    ),
    // containers/image: signature/policy_eval*.go.
    (
        BAD_SIGNATURE,
        &[
            "a signature was required",
            "none of the signatures were accepted",
            "is rejected by policy",
            "signature for identity * is not accepted",
        ],
    ),
    // containers/image: docker/docker_client.go.
    (Other("the node's configuration blocks the registry"), &["registry * is blocked in"]),
    // containers/image: pkg/shortnames/shortnames.go. CRI-O: internal/storage/image.go.
    (
        Other("the image's name has no registry, and the node does not choose one"),
        &[
            "did not resolve to an alias",
            "short-name resolution enforced",
            "short name mode is enforcing",
        ],
    ),
    // containerd: core/remotes/docker/resolver.go.
    (
        Other("the runtime no longer reads the image's format"),
        &["is no longer supported since containerd"],
    ),
];
