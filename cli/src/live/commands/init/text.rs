//! The result of `init`, as YAML with comments.

use std::io::{self, Write};

use serde_json::Value;

use super::draft::{Draft, Proposal};
use crate::report::text::inert;

pub fn write(out: &mut dyn Write, draft: &Draft) -> io::Result<()> {
    let scope = inert(&draft.scope);
    writeln!(out, "# Settings of pod-credentials-policy for {scope}, from `podcreds init`.")?;
    match draft.errors.is_empty() {
        true => writeln!(
            out,
            "# In the mode enforce, what runs or is idle still gets its pods, with their tokens."
        )?,
        false => {
            write_remark(out, "INCOMPLETE. Run it again before you enforce them:", &draft.errors)?
        }
    }

    writeln!(out, "\nimages:")?;
    write_list(out, "  ", "public", "Pulled without a pod's Secret.", &draft.images.public)?;
    write_list(out, "  ", "private", "A pod needs a login for these.", &draft.images.private)?;
    let advice = if draft.has_asked_registries { "" } else { ", until --pull or you decide" };
    write_remark(out, &format!("In neither list{advice}:"), &draft.images.undecided)?;
    let cached = "These have no login for a private image, and seem to run from a node's cache. \
                  Give each a pull Secret:";
    write_remark(out, cached, &draft.images.cached)?;

    writeln!(out)?;
    let late = "A controller makes these, perhaps after the pod.";
    write_list(out, "", "lateSecrets", late, &draft.late_secrets)?;

    writeln!(out, "\ntokens:")?;
    write_list(out, "  ", "required", "A binding names these accounts.", &draft.tokens)?;
    let tokenless = "Hardened, these lose their token. Add those that use it, if only as a login \
                     elsewhere or by a group's binding:";
    write_remark(out, tokenless, &draft.tokenless)?;

    writeln!(out)?;
    let mend = "These would be refused. Mend each, and delete its override.";
    write_list(out, "", "overrides", mend, &draft.overrides)?;
    write_remark(out, "These cannot start as it is, and would be refused too:", &draft.refused)?;
    let hardened = "Hardened, the pods of these would be refused. Mend each before you harden:";
    write_remark(out, hardened, &draft.refused_if_hardened)
}

fn write_list(
    out: &mut dyn Write,
    indent: &str,
    key: &str,
    about: &str,
    entries: &[Proposal],
) -> io::Result<()> {
    if entries.is_empty() {
        return writeln!(out, "{indent}{key}: []");
    }
    writeln!(out, "{indent}# {about}\n{indent}{key}:")?;
    for Proposal { value, reason } in entries {
        let (value, reason) = (flow(value), inert(reason));
        match key {
            "overrides" => writeln!(out, "{indent}  # {reason}\n{indent}  - {value}")?,
            _ => writeln!(out, "{indent}  - {value}  # {reason}")?,
        }
    }
    Ok(())
}

fn write_remark(out: &mut dyn Write, title: &str, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "# {title}")?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "#   {}", inert(line)))
}

/// Writes YAML on one line. Only what no YAML reader could take for anything but text goes without quotes.
fn flow(value: &Value) -> String {
    let join = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Array(list) => format!("[{}]", join(list.iter().map(flow).collect())),
        Value::Object(map) => {
            let mut fields: Vec<_> = map.iter().collect();
            fields.sort_by_key(|(key, _)| !["match", "namespaces"].contains(&key.as_str()));
            let field =
                |(key, value): (&String, &Value)| format!("{}: {}", scalar(key), flow(value));
            format!("{{{}}}", join(fields.into_iter().map(field).collect()))
        }
        Value::String(text) => scalar(text),
        other => other.to_string(),
    }
}

fn scalar(text: &str) -> String {
    const NOT_TEXT: [&str; 9] = ["false", "n", "no", "null", "off", "on", "true", "y", "yes"];
    let is_plain = text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.chars().all(|one| one.is_ascii_alphanumeric() || "-_./".contains(one))
        && !NOT_TEXT.contains(&text.to_lowercase().as_str());
    if is_plain { text.to_owned() } else { Value::from(text).to_string() }
}
