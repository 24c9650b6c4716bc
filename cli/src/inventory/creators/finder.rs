//! Working out where a workload may write Secrets, and which names it mentions.

use std::{
    collections::{HashMap, HashSet},
    ops::RangeFrom,
    sync::Arc,
};

use pod_credentials_policy::{Inspection, api_server::account_name};
use serde_json::Value;

use super::{Creator, Reach, Source};
use crate::{
    inventory::{Origin, Rbac, Scripts, mentions::Mentions, rbac::Grantee},
    json::{entries, text_at},
};

/// What many workloads share is worked out once.
pub struct Finder<'a> {
    source_ids: RangeFrom<usize>,
    rbac: &'a Rbac,
    scripts: &'a Scripts,
    reaches: HashMap<Grantee, Arc<Reach>>,
    config_maps: HashMap<(String, String), Arc<Source>>,
    roles: HashMap<Grantee, Arc<Source>>,
}

impl Source {
    fn new(ids: &mut RangeFrom<usize>, Mentions { words, names_a_secret }: Mentions) -> Arc<Self> {
        Arc::new(Source { id: ids.next().unwrap_or_default(), words, names_a_secret })
    }
}

impl<'a> Finder<'a> {
    pub fn new(rbac: &'a Rbac, scripts: &'a Scripts) -> Self {
        let (reaches, config_maps, roles) = Default::default();
        Finder { source_ids: 0.., rbac, scripts, reaches, config_maps, roles }
    }

    /// `None` unless the workload's account may write Secrets.
    pub(super) fn creator(
        &mut self,
        origin: &Origin,
        pod: &Value,
        inspect: impl Fn(&str, &Value) -> Option<Inspection>,
    ) -> Option<Creator> {
        let namespace = &origin.identity.namespace;
        let grantees = Grantee::all_for(namespace, account_name(pod));
        let reaches: Vec<_> = grantees.iter().map(|grantee| self.reach_of(grantee)).collect();
        if reaches.iter().all(|reach| reach.writes_in.is_empty()) {
            return None;
        }
        let needed = inspect(namespace, pod)?.references.into_iter().filter(|one| !one.optional);
        let needed = needed.map(|reference| reference.secret).collect();

        let mut sources = vec![Source::new(&mut self.source_ids, Mentions::in_pod(&pod["spec"]))];
        sources.extend(
            mounted_config_maps(&pod["spec"]).filter_map(|name| self.config_map(namespace, name)),
        );
        sources.extend(grantees.iter().map(|grantee| self.roles_of(grantee)));
        Some(Creator { origin: origin.clone(), reaches, sources, needed })
    }

    fn reach_of(&mut self, grantee: &Grantee) -> Arc<Reach> {
        let reach = self.reaches.entry(grantee.clone()).or_insert_with(|| {
            let mut reach = Reach::default();
            for binding in self.rbac.bindings_to(grantee) {
                let (rights, place) =
                    (self.rbac.rights(binding), binding.namespace().map(str::to_owned));
                reach.creates_in.extend(rights.may_create_secrets.then(|| place.clone()));
                let may_write = rights.may_create_secrets || rights.may_change_secrets;
                reach.writes_in.extend(may_write.then_some(place));
            }
            Arc::new(reach)
        });
        reach.clone()
    }

    fn roles_of(&mut self, grantee: &Grantee) -> Arc<Source> {
        let source = self.roles.entry(grantee.clone()).or_insert_with(|| {
            let mut names = HashSet::new();
            for binding in self.rbac.bindings_to(grantee) {
                names.extend(self.rbac.rights(binding).secret_names.iter().cloned());
            }
            Source::new(
                &mut self.source_ids,
                Mentions { names_a_secret: !names.is_empty(), words: names },
            )
        });
        source.clone()
    }

    fn config_map(&mut self, namespace: &str, name: &str) -> Option<Arc<Source>> {
        let key = (namespace.to_owned(), name.to_owned());
        let script = self.scripts.get(&key)?;
        let source = self
            .config_maps
            .entry(key)
            .or_insert_with(|| Source::new(&mut self.source_ids, Mentions::in_script(script)));
        Some(source.clone())
    }
}

fn mounted_config_maps(spec: &Value) -> impl Iterator<Item = &str> {
    let volumes = entries(&spec["volumes"]);
    let sources =
        volumes.flat_map(|volume| entries(&volume["projected"]["sources"]).chain([volume]));
    sources.filter_map(|source| text_at(source, "/configMap/name"))
}
