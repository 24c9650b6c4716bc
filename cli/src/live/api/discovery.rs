//! Which kinds the API server has.

use std::collections::{BTreeMap, HashSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{
    APIGroup, APIGroupList, APIResource, APIResourceList,
};
use pod_credentials_policy::is_object_name;
use serde::de::DeserializeOwned;

use super::{Api, Error, Listing, Resource};

/// A kind, in the first of its group's versions that has it.
pub struct ServedKind {
    group: String,
    version: String,
    about: APIResource,
}

impl ServedKind {
    pub fn resource(&self) -> Resource<'_> {
        let ServedKind { group, version, about } = self;
        Resource { group, version, kind: &about.kind, plural: &about.name }
    }

    /// The namespace, unless the kind has none.
    pub fn scope<'a>(&self, namespace: Option<&'a str>) -> Option<&'a str> {
        namespace.filter(|_| self.about.namespaced)
    }

    /// Whether kubectl would take this word, in small letters, for it.
    pub fn is_called(&self, word: &str) -> bool {
        let APIResource { name, kind, short_names, .. } = &self.about;
        name == word
            || kind.to_lowercase() == word
            || short_names.iter().flatten().any(|short| short == word)
    }
}

impl Api {
    /// The versions of each group that the server has, the preferred one first.
    pub fn versions(&self) -> Result<BTreeMap<String, Vec<String>>, Error> {
        let list: APIGroupList = self.discover("/apis")?;
        let versions = |group: APIGroup| {
            let all =
                group.preferred_version.into_iter().chain(group.versions).map(|one| one.version);
            let mut seen = HashSet::new();
            (
                group.name,
                all.filter(|one| is_object_name(one) && seen.insert(one.clone())).collect(),
            )
        };
        let groups = list.groups.into_iter().filter(|group| is_object_name(&group.name));
        Ok(groups.map(versions).chain([(String::new(), vec!["v1".to_owned()])]).collect())
    }

    pub fn kinds_of(&self, group: &str, versions: &[String]) -> Listing<ServedKind> {
        let mut kinds: Listing<ServedKind> = Listing { items: Vec::new(), error: None };
        for version in versions {
            let root = Resource { group, version, ..Resource::SECRET }.root();
            let list = self.discover::<APIResourceList>(&root);
            let resources =
                list.map_err(|error| kinds.error = Some(error)).map(|list| list.resources);
            // The name of a subresource has a slash.
            for about in resources.into_iter().flatten().filter(|one| is_object_name(&one.name)) {
                if kinds.items.iter().all(|known| known.about.name != about.name) {
                    kinds.items.push(ServedKind {
                        group: group.to_owned(),
                        version: version.clone(),
                        about,
                    });
                }
            }
        }
        kinds
    }

    fn discover<T: DeserializeOwned>(&self, path: &str) -> Result<T, Error> {
        serde_json::from_slice(&self.transport.get(path)?.bytes)
            .map_err(|_| Error::Unexpected(format!("the answer is not what {path} should list")))
    }
}
