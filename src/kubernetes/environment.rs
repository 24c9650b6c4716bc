//! How the kubelet builds a container's variables: all of `envFrom`, then all of `env`, where the
//! last definition of a name wins.

use std::{borrow::Cow, collections::hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{
    pod::{Container, EnvFrom},
    secret::Secret,
    secret_ref::SecretRef,
    value::Shape,
};

/// The variables that a container's `envFrom` defines.
#[derive(Default)]
pub struct Imports<'a> {
    /// Each with the source that wins.
    names: FxHashMap<Cow<'a, str>, &'a EnvFrom<'a>>,
    /// The prefixes of the sources whose keys are not known, such as ConfigMaps.
    open_prefixes: Vec<&'a str>,
    /// The values that are no plain line, and that no later source replaces.
    pub unusual: Vec<SecretValue<'a>>,
}

/// A Secret's value, as a variable.
#[derive(Clone, Copy)]
pub struct SecretValue<'a> {
    /// The variable's name is these two together.
    pub name: (&'a str, &'a str),
    pub secret: &'a str,
    pub key: &'a str,
    pub shape: Shape,
}

impl<'a> SecretValue<'a> {
    pub fn name(&self) -> Cow<'a, str> {
        match self.name {
            ("", name) => name.into(),
            (prefix, key) => {
                (String::with_capacity(prefix.len() + key.len()) + prefix + key).into()
            }
        }
    }
}

impl<'a> Imports<'a> {
    pub fn of(sources: &'a [EnvFrom<'a>], secrets: impl Fn(&str) -> Option<&'a Secret>) -> Self {
        let (mut imports, mut may_be_replaced) = (Imports::default(), Vec::<&str>::new());
        let known = sources.iter().filter_map(|source| secrets(&source.secret_ref.as_ref()?.name));
        imports.names.reserve(known.map(|secret| secret.keys().len()).sum());
        // From the end, so that the first definition to be met is the one that wins.
        for source @ EnvFrom { prefix, secret_ref } in sources.iter().rev() {
            let Some(reference) = secret_ref else {
                imports.open_prefixes.push(prefix);
                continue;
            };
            let Some(secret) = secrets(&reference.name) else { continue };
            for (key, shape) in secret.shapes() {
                let value =
                    SecretValue { name: (prefix, key), secret: &reference.name, key, shape };
                let name = value.name();
                let is_in_doubt = may_be_replaced.iter().any(|prefix| name.starts_with(prefix));
                if let Entry::Vacant(first) = imports.names.entry(name) {
                    first.insert(source);
                    imports
                        .unusual
                        .extend((shape != Shape::Plain && !is_in_doubt).then_some(value));
                }
            }
            if !secret.has_known_keys() {
                imports.open_prefixes.push(prefix);
                may_be_replaced.push(prefix);
            }
        }
        imports
    }

    /// The Secret and the key that are known to define a variable.
    pub fn origin<'name>(&self, name: &'name str) -> Option<(&'a str, &'name str)> {
        let source = self.names.get(name)?;
        Some((&source.secret_ref.as_ref()?.name, name.strip_prefix(&*source.prefix)?))
    }

    pub fn may_define(&self, name: &str) -> bool {
        self.names.contains_key(name)
            || self.open_prefixes.iter().any(|prefix| name.starts_with(prefix))
    }
}

/// For each name in a container's `env`, the position of the definition that wins. The kubelet
/// skips an optional reference that finds nothing.
pub fn winners<'a>(
    container: &'a Container<'a>,
    exists: impl Fn(&SecretRef) -> bool,
) -> FxHashMap<&'a str, usize> {
    let defined = container.env.iter().zip(0..).filter(|(variable, _)| {
        variable.secret().is_none_or(|reference| !reference.optional || exists(reference))
    });
    defined.map(|(variable, position)| (&*variable.name, position)).collect()
}

/// The names that a value refers to as `$(NAME)`. `$$` is a plain `$`.
pub fn references(value: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut rest = value;
    while let Some((_, after)) = rest.split_once('$') {
        rest = match after.as_bytes().first() {
            Some(b'$') => &after[1..],
            Some(b'(') => {
                let Some((name, after)) = after[1..].split_once(')') else { break };
                names.push(name);
                after
            }
            _ => after,
        };
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_found_as_the_kubelet_expands_them() {
        assert_eq!(references("$(A)$$(B)$$$(C) $D ${E} $(F$(G)) $(H"), ["A", "C", "F$(G"]);
    }
}
