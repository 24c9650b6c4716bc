//! Reading the settings, with errors that give the path and the nearest valid word.

use super::{Checks, Images, Settings, Tokens, list};
use crate::{
    json::Fault,
    kubernetes::is_object_name,
    words::{Quoted, nearest},
};

/// What the settings must know of the checks.
#[derive(Clone, Copy)]
pub struct KnownChecks {
    pub ids: &'static [&'static str],
    pub has_repair: fn(&str) -> bool,
}

impl Settings {
    pub fn parse(text: &str, known: KnownChecks) -> Result<Self, String> {
        if text.trim_start().starts_with('[') {
            return Err("the settings must be a map, not a list".to_owned());
        }
        let settings: Option<Settings> =
            serde_json::from_str(text).map_err(|error| describe(text, &error))?;
        let settings = settings.unwrap_or_default();
        check_layer(&settings.checks, &settings.images, &settings.tokens, known)?;
        if settings.server_user.as_deref() == Some("") {
            return Err("serverUser: name a user, or leave it out".to_owned());
        }
        for (index, layer) in settings.overrides.iter().flatten().enumerate() {
            let selector =
                layer.r#match.fault().map_or(Ok(()), |fault| Err(format!("match: {fault}")));
            selector
                .and_then(|()| check_layer(&layer.checks, &layer.images, &layer.tokens, known))
                .map_err(|fault| format!("overrides[{index}].{fault}"))?;
        }
        Ok(settings)
    }
}

/// The rules that the types cannot state.
fn check_layer(
    checks: &Option<Checks>,
    images: &Option<Images>,
    tokens: &Option<Tokens>,
    known: KnownChecks,
) -> Result<(), String> {
    for (check, action) in checks.iter().flat_map(|checks| &checks.0) {
        if !known.ids.contains(&check.as_str()) {
            return Err(format!(
                "checks.{}: {}",
                check.escape_debug(),
                not_known(check, known.ids)
            ));
        }
        if action.repairs() && !(known.has_repair)(check) {
            return Err(format!(
                "checks.{check}: this check has no repair. Use ignore, warn or reject"
            ));
        }
    }
    for (index, rule) in list(images, |images| &images.private).iter().enumerate() {
        if let Some(name) = rule.pull_secret.as_ref().filter(|name| !is_object_name(name)) {
            return Err(format!(
                "images.private[{index}].pullSecret: {} cannot be the name of a Secret",
                Quoted(name)
            ));
        }
    }
    if let Some(index) =
        list(images, |images| &images.verify).iter().position(|pattern| pattern.matches_any_host)
    {
        return Err(format!(
            "images.verify[{index}]: name the registry, or any pod could make the policy server \
             call any host"
        ));
    }
    for (field, selectors) in [
        ("required", list(tokens, |tokens| &tokens.required)),
        ("forbidden", list(tokens, |tokens| &tokens.forbidden)),
    ] {
        if let Some((index, fault)) = selectors
            .iter()
            .enumerate()
            .find_map(|(index, selector)| Some((index, selector.fault()?)))
        {
            return Err(format!("tokens.{field}[{index}]: {fault}"));
        }
    }
    Ok(())
}

fn describe(text: &str, error: &serde_json::Error) -> String {
    let Fault { mut path, reason } = match Fault::locate(text, error) {
        Ok(fault) => fault,
        Err(error) => return format!("the settings are not JSON: {error}"),
    };
    let words = match unknown_word(&reason) {
        Some((word, valid)) => {
            if reason.starts_with("unknown field") {
                path = format!("{path}.{}", word.escape_debug());
            }
            not_known(word, &valid)
        }
        // All that serde_json says of a number or a list in the place of one of a few words.
        None if reason == "expected value" => "expected a word".to_owned(),
        None => reason,
    };
    if path.is_empty() { words } else { format!("{}: {words}", path.trim_start_matches('.')) }
}

fn not_known(word: &str, valid: &[&str]) -> String {
    let offer =
        nearest(word, valid.iter().copied()).map(|near| format!(" Did you mean {}?", Quoted(near)));
    let (offer, valid) = (offer.unwrap_or_default(), valid.join(", "));
    format!("{} is not known.{offer} Valid here: {valid}", Quoted(word))
}

/// Takes apart serde's "unknown field `x`, expected one of `a`, `b`".
fn unknown_word(reason: &str) -> Option<(&str, Vec<&str>)> {
    let (_, rest) = reason.strip_prefix("unknown ")?.split_once('`')?;
    let (word, valid) = rest.rsplit_once("`, expected ")?;
    Some((word, valid.split('`').skip(1).step_by(2).collect()))
}
