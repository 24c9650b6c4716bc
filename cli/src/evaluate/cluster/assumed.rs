//! `--assume`

use wildmatch::WildMatch;

use crate::inventory::Key;

/// Secrets and accounts for which the user vouches.
#[derive(Clone)]
pub struct Assumed {
    namespace: WildMatch,
    name: WildMatch,
}

impl Assumed {
    /// `NAME` or `NAMESPACE/NAME`, each a glob.
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (namespace, name) = text.split_once('/').unwrap_or(("*", text));
        if namespace.is_empty() || name.is_empty() || name.contains('/') {
            return Err("give NAME or NAMESPACE/NAME, where * is any text");
        }
        Ok(Assumed { namespace: WildMatch::new(namespace), name: WildMatch::new(name) })
    }

    pub fn covers(&self, key: Key) -> bool {
        self.namespace.matches(key.namespace) && self.name.matches(key.name)
    }
}
