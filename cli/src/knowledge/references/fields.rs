//! The fields whose keys say that they name a Secret or an account. These are customs, and have no schema.

use pod_credentials_policy::Kind;
use serde_json::Value;

use super::{
    ANY_NAMESPACE, Need, Place, Reference,
    reference::{PossibleKey, is_key, is_unset},
};
use crate::json::keys;

/// A switch such as `useExistingSecret` may be quoted, and would then pass for a name.
const SWITCHES: [&str; 6] = ["true", "false", "yes", "no", "on", "off"];
const ENDINGS_OF_A_NAME: [&str; 5] =
    ["secretname", "secretref", "secretkeyref", "existingsecret", "pullsecrets"];
/// Beside a Secret's name, a field that ends so more often holds a value than the name of a key.
const ENDINGS_OF_A_VALUE: [&str; 8] = [
    "accesskey",
    "apikey",
    "encryptionkey",
    "licensekey",
    "masterkey",
    "privatekey",
    "secretkey",
    "signingkey",
];

/// The `namespace` is the release's, and is unset if that is the object's own.
pub fn named_in(place: &Place, namespace: &Value) -> Vec<Reference> {
    let values = place.value;
    // A whole object among the values has a namespace and rules of its own.
    let is_a_manifest = values["apiVersion"].is_string()
        && (values["metadata"].is_object() || values["spec"].is_object())
        && !place.path.is_empty();
    if values["enabled"] == false || values["enabled"] == "false" || is_a_manifest {
        return Vec::new();
    }
    // Only the chart knows which of its objects an override moves.
    let is_moved = !is_unset(&values["namespaceOverride"]);
    let namespace = if is_moved { &Value::from(ANY_NAMESPACE) } else { namespace };
    let placed = |reference: Reference| {
        let beside = [&values["namespace"], &values["secretNamespace"]];
        beside.into_iter().fold(reference.in_namespace(namespace), Reference::in_namespace)
    };
    if let Some(reference) = named_by_a_map(place) {
        return vec![placed(with_possible_keys(reference, place, ""))];
    }

    let (texts, others): (Vec<Place>, Vec<Place>) =
        place.children().into_iter().partition(|child| child.value.is_string());
    let own: Vec<(&str, Reference)> =
        texts.iter().filter_map(|text| Some((text.name, named_by_text(text)?))).collect();
    let secrets = own
        .iter()
        .filter(|(_, one)| one.kind == Kind::Secret && one.need != Need::MayBeAValue)
        .count();
    let own = own.into_iter().map(|(field, reference)| match reference.kind {
        // Of several Secrets, a key is that one's with whose field its own begins.
        Kind::Secret => placed(with_possible_keys(
            reference,
            place,
            if secrets > 1 { field.trim_end_matches("Name") } else { "" },
        )),
        Kind::ServiceAccount => placed(reference),
    });
    let below = others.iter().filter(|child| child.value.is_object() || child.value.is_array());
    own.chain(below.flat_map(|child| named_in(child, namespace))).collect()
}

fn named_by_text(place: &Place) -> Option<Reference> {
    let reference =
        place.secret_name().filter(|reference| !SWITCHES.contains(&&*reference.name))?;
    match place.name {
        "serviceAccountName" => Some(Reference { kind: Kind::ServiceAccount, ..reference }),
        field => Some(Reference { need: need_by_its_key(field)?, ..reference }),
    }
}

fn named_by_a_map(place: &Place) -> Option<Reference> {
    let (values, field) = (place.value, place.name.to_lowercase());
    let is_called_a_secret = values["type"] == "secret" || values["kind"] == "Secret";
    // An entry with more than a name holds credentials, of which the chart makes a Secret.
    let holds_credentials = field.ends_with("pullsecrets") && keys(values).count() > 1;
    let is_another_kind = values["kind"].as_str().is_some_and(|kind| kind != "Secret");
    let names_one = is_called_a_secret
        || (need_by_its_key(place.name).is_some() && !holds_credentials && !is_another_kind);
    place.key_selector().filter(|_| names_one)
}

/// `None` unless the field's key says that it names a Secret.
fn need_by_its_key(field: &str) -> Option<Need> {
    let field = field.to_lowercase();
    // A field such as `passwordKeyInExistingSecret` holds a key.
    let holds_a_key = field.contains("keyin") || field.contains("keyfrom");
    // An ACME issuer's `privateKeySecretRef` names a Secret that cert-manager will create.
    if holds_a_key || field == "privatekeysecretref" {
        None
    } else if ENDINGS_OF_A_NAME.iter().any(|ending| field.ends_with(ending)) {
        Some(Need::Plain)
    } else {
        field.ends_with("secret").then_some(Need::MayBeAValue)
    }
}

/// `start` is how the key's field must begin.
fn with_possible_keys(reference: Reference, holder: &Place, start: &str) -> Reference {
    let possible = |field: Place| {
        let (name, key) = (
            field.name.to_lowercase(),
            field.value.as_str().filter(|key| !key.is_empty() && is_key(key))?,
        );
        let is_one =
            (field.name.ends_with("Key") || field.name == "key") && field.name.starts_with(start);
        let may_be_a_value = ENDINGS_OF_A_VALUE.iter().any(|ending| name.ends_with(ending))
            && !name.starts_with("existingsecret");
        (is_one && !reference.keys.iter().any(|own| own == key)).then(|| PossibleKey {
            field: field.path,
            key: key.to_owned(),
            may_be_a_value,
        })
    };
    Reference {
        possible_keys: holder.fields().into_iter().filter_map(possible).collect(),
        ..reference
    }
}
