//! The Applications that an ApplicationSet makes from a list, or from the repository's folders.
//!
//! The parameters are those of argoproj/argo-cd, `applicationset/generators/git.go` and `list.go`.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use glob::{MatchOptions, Pattern};
use serde_json::Value;

use crate::json::{entries, fields, text_at};

const AS_IN_GO: MatchOptions = MatchOptions {
    case_sensitive: true,
    require_literal_separator: true,
    require_literal_leading_dot: true,
};

/// By their names without a leading dot, which only Go templates have.
type Parameters = HashMap<String, String>;

/// What only another generator or a function could tell stays in braces.
pub fn applications(set: &Value, roots: &[PathBuf]) -> Vec<Value> {
    let of_a_generator = |generator: &Value| {
        let mut all: Vec<Parameters> =
            entries(&generator["list"]["elements"]).map(listed).collect();
        let mut found = roots.iter().map(|root| folders(&generator["git"]["directories"], root));
        all.extend(found.find(|found| !found.is_empty()).unwrap_or_default());
        if all.is_empty() { vec![Parameters::new()] } else { all }
    };
    let parameters = entries(&set["generators"]).flat_map(of_a_generator);
    parameters.map(|parameters| filled(&set["template"], &parameters)).collect()
}

fn listed(element: &Value) -> Parameters {
    let texts = fields(element).filter_map(|(name, value)| Some((name, value.as_str()?)));
    texts.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn folders(directories: &Value, root: &Path) -> Vec<Parameters> {
    let patterns = |is_exclusion: bool| {
        let wanted =
            entries(directories).filter(move |one| (one["exclude"] == true) == is_exclusion);
        // To Go, `**` is only `*`.
        wanted.filter_map(|one| Some(text_at(one, "/path")?.replace("**", "*")))
    };
    let excluded: Vec<Pattern> =
        patterns(true).filter_map(|text| Pattern::new(&text).ok()).collect();
    let start = Pattern::escape(&root.to_string_lossy());
    let found = patterns(false).filter(|pattern| !pattern.contains(".."));
    let found =
        found.filter_map(|pattern| glob::glob_with(&format!("{start}/{pattern}"), AS_IN_GO).ok());
    let found = found.flatten().flatten().filter(|path| path.is_dir());
    let found = found.filter_map(|path| Some(path.strip_prefix(root).ok()?.to_str()?.to_owned()));
    let kept = found.filter(|path| !excluded.iter().any(|one| one.matches_with(path, AS_IN_GO)));
    kept.map(|path| of_a_folder(&path)).collect()
}

fn of_a_folder(path: &str) -> Parameters {
    let name = path.rsplit('/').next().unwrap_or(path);
    let named = [("path", path), ("path.path", path), ("path.basename", name)];
    let mut parameters: Parameters =
        named.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect();
    let normalized =
        name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-").to_lowercase();
    parameters.insert("path.basenameNormalized".to_owned(), normalized);
    for (index, segment) in path.split('/').enumerate() {
        parameters.insert(format!("path[{index}]"), segment.to_owned());
        parameters.insert(format!("index .path.segments {index}"), segment.to_owned());
    }
    parameters
}

fn filled(template: &Value, parameters: &Parameters) -> Value {
    match template {
        Value::String(text) => filled_text(text, parameters).into(),
        Value::Array(list) => list.iter().map(|entry| filled(entry, parameters)).collect(),
        Value::Object(_) => {
            fields(template).map(|(key, value)| (key, filled(value, parameters))).collect()
        }
        other => other.clone(),
    }
}

fn filled_text(text: &str, parameters: &Parameters) -> String {
    let mut pieces = text.split("{{");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        let known = piece.split_once("}}").and_then(|(name, rest)| {
            Some((parameters.get(name.trim().trim_start_matches('.'))?, rest))
        });
        match known {
            Some((value, rest)) => done + value + rest,
            None => done + "{{" + piece,
        }
    })
}
