//! Reading and validating the settings, with errors that give the path and the nearest valid word.

use std::iter;

use serde_json::Value;

use super::{
    Layer, PrivateRule, Settings,
    action::Action,
    pattern::{ImagePattern, NameGlob},
    selector::Selector,
};
use crate::{
    check_id::CheckId,
    json::{self, Fault},
    kubernetes::is_object_name,
    words::{Quoted, nearest},
};

/// Whether a check takes an action. The error says what else to use.
type Takes = fn(CheckId, Action) -> Result<(), &'static str>;

impl Settings {
    /// Reads them without the rules that [`validate`](Settings::validate) holds.
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        if text.trim_start().starts_with('[') {
            return Err("the settings must be a map, not a list".to_owned());
        }
        json::read_or_locate::<Option<Settings>>(text)
            .map(Option::unwrap_or_default)
            .map_err(describe)
    }

    /// Removes each key that this release does not know, or whose word it does not know, and gives
    /// their paths.
    #[doc(hidden)]
    pub fn remove_unknown(settings: &mut Value) -> Vec<String> {
        let remove_the_first = || {
            let Fault { path, reason } =
                json::read_or_locate::<Option<Settings>>(&settings.to_string()).err()?;
            unknown_word(&reason)?;
            let pointer = format!("/{}", path.replace(['.', '['], "/").replace(']', ""));
            let (parent, key) = pointer.rsplit_once('/')?;
            settings.pointer_mut(parent)?.as_object_mut()?.remove(key).map(|_| path)
        };
        iter::from_fn(remove_the_first).collect()
    }

    /// Holds the rules that the types cannot state.
    pub(crate) fn validate(&self, takes: Takes) -> Result<(), String> {
        if self.server_user.as_deref() == Some("") {
            return Err("serverUser: name a user, or leave it out".to_owned());
        }
        let overrides = || {
            each("overrides", self.overrides.as_deref(), |one| {
                within("match", check_selector(&one.r#match))?;
                check_layer(one.layer(), takes)
            })
        };
        check_layer(self.layer(), takes)
            .and_then(|()| overrides())
            .map_err(|fault| fault.to_string())
    }
}

fn check_layer(layer: Layer, takes: Takes) -> Result<(), Fault> {
    for (check, action) in layer.checks.iter().flat_map(|checks| &checks.0) {
        within(&format!("checks.{check}"), takes(*check, *action))?;
    }
    if let Some(images) = layer.images {
        each("images.public", images.public.as_deref(), ImagePattern::check)?;
        each("images.private", images.private.as_deref(), check_rule)?;
        each("images.verify", images.verify.as_deref(), check_verified)?;
    }
    if let Some(tokens) = layer.tokens {
        each("tokens.required", tokens.required.as_deref(), check_selector)?;
        each("tokens.forbidden", tokens.forbidden.as_deref(), check_selector)?;
    }
    each("lateSecrets", layer.late_secrets, NameGlob::check)
}

fn check_rule(rule: &PrivateRule) -> Result<(), Fault> {
    within("match", rule.r#match.check())?;
    match rule.pull_secret.as_ref().filter(|name| !is_object_name(name)) {
        Some(name) => {
            within("pullSecret", Err(format!("{} cannot be the name of a Secret", Quoted(name))))
        }
        None => Ok(()),
    }
}

fn check_verified(pattern: &ImagePattern) -> Result<(), String> {
    pattern.check()?;
    if pattern.matches_any_host() {
        return Err(
            "name the registry, or any pod could make the policy server call any host".into()
        );
    }
    Ok(())
}

fn check_selector(selector: &Selector) -> Result<(), Fault> {
    each("namespaces", selector.namespaces.as_deref(), NameGlob::check)?;
    each("serviceAccounts", selector.service_accounts.as_deref(), NameGlob::check)?;
    each("images", selector.images.as_deref(), ImagePattern::check)?;
    for (field, map) in [("labels", &selector.labels), ("annotations", &selector.annotations)] {
        for (key, glob) in map.iter().flatten() {
            within(&format!("{field}.{}", key.escape_debug()), glob.check())?;
        }
    }
    selector.fault().map_or(Ok(()), |fault| Err(fault.into()))
}

fn each<T, E: Into<Fault>>(
    field: &str,
    list: Option<&[T]>,
    check: impl Fn(&T) -> Result<(), E>,
) -> Result<(), Fault> {
    let mut entries = list.unwrap_or_default().iter().enumerate();
    entries.try_for_each(|(index, entry)| within(&format!("{field}[{index}]"), check(entry)))
}

/// Puts a step before the path of a fault.
fn within(step: &str, checked: Result<(), impl Into<Fault>>) -> Result<(), Fault> {
    checked.map_err(|fault| {
        let Fault { path, reason } = fault.into();
        let dot = if path.is_empty() { "" } else { "." };
        Fault { path: format!("{step}{dot}{path}"), reason }
    })
}

fn describe(Fault { path, reason }: Fault) -> String {
    let reason = match unknown_word(&reason) {
        Some((word, valid)) => {
            let near = nearest(word, valid.iter().copied());
            let offer = near.map(|near| format!(" Did you mean {}?", Quoted(near)));
            let (offer, valid) = (offer.unwrap_or_default(), valid.join(", "));
            format!("{} is not known.{offer} Valid here: {valid}", Quoted(word))
        }
        // All that serde_json says of a number or a list in the place of one of a few words.
        None if reason == "expected value" => "expected a word".to_owned(),
        None => reason,
    };
    Fault { path, reason }.to_string()
}

/// Takes apart serde's "unknown field `x`, expected one of `a`, `b`".
fn unknown_word(reason: &str) -> Option<(&str, Vec<&str>)> {
    let (_, rest) = reason.strip_prefix("unknown ")?.split_once('`')?;
    let (word, valid) = rest.rsplit_once("`, expected ")?;
    Some((word, valid.split('`').skip(1).step_by(2).collect()))
}
