//! A kubeconfig's `as` fields, of which kube would send only the user and the groups.

use anyhow::{Context, Result, ensure};
use http::{HeaderName, HeaderValue};
use kube::config::AuthInfo;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// An extra's key is part of a header's name. The API server decodes it again.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub fn take_headers(user: &mut AuthInfo) -> Result<Vec<(HeaderName, HeaderValue)>> {
    let mut fields: Vec<(String, String)> = Vec::new();
    let mut add =
        |suffix: &str, value: String| fields.push((format!("impersonate-{suffix}"), value));
    if let Some(uid) = user.impersonate_uid.take() {
        add("uid", uid);
    }
    for group in user.impersonate_groups.take().unwrap_or_default() {
        add("group", group);
    }
    for (key, values) in user.impersonate_user_extra.take().unwrap_or_default() {
        for value in values {
            add(&format!("extra-{}", utf8_percent_encode(&key, ESCAPED)), value);
        }
    }
    match user.impersonate.take() {
        Some(name) => add("user", name),
        None => {
            ensure!(fields.is_empty(), "as-uid, as-groups and as-user-extra need a user in `as`")
        }
    }
    let header = |(name, value): (String, String)| -> Result<(HeaderName, HeaderValue)> {
        Ok((name.try_into()?, value.try_into()?))
    };
    let headers: Result<Vec<_>> = fields.into_iter().map(header).collect();
    headers.context("a field for impersonation holds a line break or the like")
}
