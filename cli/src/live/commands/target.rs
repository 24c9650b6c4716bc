//! An object as it is named on a command line.

use std::fmt;

use anyhow::{Result, bail};

const SHORT_NAMES: [(&str, &str); 8] = [
    ("cj", "cronjob"),
    ("deploy", "deployment"),
    ("ds", "daemonset"),
    ("po", "pod"),
    ("rc", "replicationcontroller"),
    ("rs", "replicaset"),
    ("sa", "serviceaccount"),
    ("sts", "statefulset"),
];

pub struct Target {
    /// The kind is kept as it was typed, so that messages can repeat it.
    kind: String,
    pub name: String,
}

impl Target {
    /// `KIND/NAME` or `KIND NAME`, as kubectl takes them. A bare name is of the usual kind.
    pub fn parse(words: &[String], usual_kind: &str) -> Result<Self> {
        let parts: Vec<&str> = words.iter().flat_map(|word| word.split('/')).collect();
        match parts[..] {
            _ if parts.contains(&"") => bail!("name one object, as KIND/NAME"),
            [name] => Ok(Target { kind: usual_kind.to_owned(), name: name.to_owned() }),
            [kind, name] => Ok(Target { kind: kind.to_owned(), name: name.to_owned() }),
            _ => bail!("name one object, as KIND/NAME, and its namespace with -n"),
        }
    }

    /// In small letters.
    pub fn kind_without_group(&self) -> String {
        self.kind.split('.').next().unwrap_or_default().to_lowercase()
    }

    /// kubectl takes `KIND.GROUP` and `KIND.VERSION.GROUP`, and the start of a group's name.
    pub fn may_be_of_group(&self, group: &str) -> bool {
        let Some((_, typed)) = self.kind.split_once('.') else { return true };
        let without_version = typed.split_once('.').filter(|(version, _)| version.starts_with('v'));
        group.starts_with(typed) || without_version.is_some_and(|(_, rest)| rest == group)
    }

    pub fn is_of_kind(&self, kind: &str) -> bool {
        let typed = self.kind_without_group();
        let kind = kind.to_lowercase();
        typed == kind || typed == format!("{kind}s") || SHORT_NAMES.contains(&(&typed, &kind))
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.kind, self.name)
    }
}
