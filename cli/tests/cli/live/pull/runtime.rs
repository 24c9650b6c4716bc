//! The detours by which containerd still gets an image.

use serde_json::json;

use super::Registry;
use crate::live::servers::{
    http::{Request, Response},
    registry::{self, PULLER, TOKEN_PREFIX},
};

#[test]
fn get_stands_in_for_a_head_that_is_not_allowed() {
    for is_checked_first in [true, false] {
        let registry = Registry::new(move |request: &Request| match registry::basic(request) {
            challenge @ Response::Whole { code: 401, .. } if is_checked_first => challenge,
            _ if request.method == "HEAD" => Response::empty(405),
            answer => answer,
        });
        assert_eq!(registry.verdict("public/app:1", &[]), "accepted");
        assert_eq!(registry.verdict("app:1", &["puller"]), "accepted");
        assert_eq!(registry.verdict("app:2", &["puller"]), "rejected image-not-found");
        assert_eq!(registry.verdict("app:1", &["wrong"]), "rejected pull-denied");
    }
}

#[test]
fn credentials_are_posted_to_a_token_service_that_takes_no_get() {
    let (registry, _) = Registry::bearer(|request: &Request| {
        let credential = request.parameter("username").zip(request.parameter("password"));
        match request.method.as_str() {
            "POST" if credential == PULLER.split_once(':') => {
                Response::json(201, &json!({"access_token": format!("{TOKEN_PREFIX}app")}))
            }
            "POST" => Response::empty(401),
            _ => Response::empty(405),
        }
    });
    assert_eq!(registry.verdict("app:1", &["puller"]), "accepted");
    assert_eq!(registry.verdict("app:1", &["wrong"]), "rejected pull-denied");
}

#[test]
fn a_digest_is_also_looked_for_among_the_blobs() {
    let registry = Registry::new(|request: &Request| {
        Response::empty(if request.path.contains("/blobs/") { 200 } else { 404 })
    });
    assert_eq!(registry.verdict(&format!("app@sha256:{}", "a".repeat(64)), &[]), "accepted");
    assert_eq!(registry.verdict("app:1", &[]), "rejected image-not-found");
}
