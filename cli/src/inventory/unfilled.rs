//! Taking for unknown what Flux or ko fills in after the build.

use pod_credentials_policy::{Answer, Host, Query, Settings, Stage, Unreadable, inspect};
use serde_json::Value;

use crate::{
    json,
    json::any_field,
    knowledge::controllers::{Effect, ExpectedSecret, Namespaces, SecretSchema},
    placeholder::Placeholder,
};

/// This text stands for a name that has a variable, since the policy takes only valid ones.
pub const NAME: &str = "unfilled-variable";
/// Each takes another reading of the pod.
const MOST_DROPPED: usize = 100;

/// A valid name, which is the same for each object that has this namespace.
pub fn namespace(written: &str) -> String {
    if !Placeholder::has_variable(written) {
        return written.to_owned();
    }
    let words = written.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    [NAME].into_iter().chain(words).collect::<Vec<_>>().join("-").to_ascii_lowercase()
}

/// Whether the name has a variable, or stands for one that had.
pub fn is_unknown(name: &str) -> bool {
    name.starts_with(NAME) || Placeholder::has_variable(name)
}

pub fn has_variables(object: &Value) -> bool {
    any_field(object, &|key, value| {
        Placeholder::has_variable(key) || value.as_str().is_some_and(Placeholder::has_variable)
    })
}

/// Blanks each image that ko will build, and tells whether there is one.
pub fn blank_ko_images(pod: &mut Value) -> bool {
    let mut has_one = false;
    json::for_each_container(pod, &mut |container| {
        if container["image"].as_str().is_some_and(|image| image.starts_with("ko://")) {
            (container["image"], has_one) = ("".into(), true);
        }
    });
    has_one
}

/// An image keeps its repository, if that is known, since it decides which credentials are needed.
pub fn blank_pod(pod: &mut Value) {
    json::for_each_container(pod, &mut |container| {
        let Some(Value::String(image)) = container.get_mut("image") else { return };
        if let Some((known, _)) = image.split_once("${") {
            let name_start = known.rfind('/').map_or(0, |slash| slash + 1);
            let is_port = name_start == 0 && image.contains('/');
            let tag_start = known[name_start..].find([':', '@']).filter(|_| !is_port);
            image.truncate(tag_start.map_or(0, |start| name_start + start));
        }
    });
    if let Some(spec) = pod.get_mut("spec") {
        blank_pull_secrets(spec);
        ["serviceAccountName", "serviceAccount"].iter().for_each(|field| blank_name(spec, field));
    }
}

/// A variable where a number, a boolean or a list belongs would keep the whole pod from being read.
/// Tells whether there was one.
pub fn drop_fields_of_other_types(pod: &mut Value) -> bool {
    struct NoCluster;
    impl Host for NoCluster {
        fn look_up(&self, _: Query) -> Answer {
            Answer::Missing
        }
    }

    for dropped in 0..MOST_DROPPED {
        let Err(Unreadable { path, .. }) =
            inspect(&pod.to_string(), "", Stage::Template, &Settings::default(), &NoCluster)
        else {
            return dropped > 0;
        };
        match pod.pointer_mut(&format!("/{}", path.replace(['.', '['], "/").replace(']', ""))) {
            // Whether the reference is required is then unknown.
            Some(field) if field.as_str().is_some_and(Placeholder::has_variable) => {
                *field = if path.ends_with(".optional") { true.into() } else { Value::Null };
            }
            _ => return dropped > 0,
        }
    }
    true
}

/// `holder` is a pod's spec, or an account.
pub fn blank_pull_secrets(holder: &mut Value) {
    let list = holder.get_mut("imagePullSecrets").and_then(Value::as_array_mut);
    list.into_iter().flatten().for_each(|entry| blank_name(entry, "name"));
}

fn blank_name(holder: &mut Value, field: &str) {
    if holder[field].as_str().is_some_and(Placeholder::has_variable) {
        holder[field] = NAME.into();
    }
}

/// A variable in its name, its namespace or its keys may stand for any.
pub fn widened(mut expected: ExpectedSecret) -> ExpectedSecret {
    if is_unknown(&expected.name) {
        let mut pieces = expected.name.split("${");
        let start = pieces.next().unwrap_or_default().to_owned();
        let after_variable = |piece: &str| piece.split_once('}').unwrap_or_default().1.to_owned();
        expected.name = pieces.fold(start, |done, piece| done + "*" + &after_variable(piece));
        expected.schema = SecretSchema::default();
        if expected.effect != Effect::Fills {
            expected.effect = Effect::MayCreate;
        }
    }
    expected.schema.keys.take_if(|keys| keys.iter().any(|key| is_unknown(key)));
    expected.schema.secret_type.take_if(|secret_type| is_unknown(secret_type));
    match &expected.namespaces {
        Namespaces::Named(name) if is_unknown(name) => expected.in_namespaces(Namespaces::Any),
        _ => expected,
    }
}
