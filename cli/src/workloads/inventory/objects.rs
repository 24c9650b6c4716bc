//! What look-ups can find: the Secrets and accounts of the input, and those that it will make.

use std::collections::{BTreeMap, HashMap, HashSet};

use pod_credentials_policy::Kind;
use serde_json::Value;
use wildmatch::WildMatch;

use super::{Credential, Origin};
use crate::{
    json::{keys, text_at},
    manifests::makers::{Effect, Namespaces, Promise, Shape},
    report::Identity,
};

#[derive(Default)]
pub struct Objects {
    /// They keep the order of the input, since the last of two namesakes wins.
    listed: Vec<Listed>,
    /// Positions in `listed`.
    positions: ByName<usize>,
    /// Each of these is for one Secret, and so can be looked up by name.
    promises: ByName<Promised>,
    /// These are for several names or namespaces, and so must be searched.
    open_promises: Vec<(WildMatch, Promised)>,
    namespace_labels: HashMap<String, Value>,
    /// The namespace and name of each SecretProviderClass that a pod mounts.
    mounted_classes: HashSet<(String, String)>,
}

/// The outer key is the name, and the inner one the namespace.
type ByName<T> = HashMap<String, BTreeMap<String, Vec<T>>>;

#[derive(Clone, Copy)]
pub struct Key<'a> {
    pub kind: Kind,
    pub namespace: &'a str,
    pub name: &'a str,
}

pub struct Listed {
    pub kind: Kind,
    pub origin: Origin,
    /// `None` if it cannot be read. That gets one error, not another for each pod that uses it.
    pub credential: Option<Credential>,
}

struct Promised {
    promise: Promise,
    maker: Option<Origin>,
}

pub enum Found<'a> {
    AsListed(&'a Credential),
    Expected(Shape),
    /// Only a maker whose Secret's name cannot be read speaks for it.
    Perhaps(&'a Origin),
    /// A controller adds keys to it, if it exists.
    OnlyFilled,
    Nothing,
}

impl Objects {
    pub fn list(&mut self, listed: Listed) {
        let Identity { name, namespace, .. } = &listed.origin.identity;
        insert(&mut self.positions, name, namespace, self.listed.len());
        self.listed.push(listed);
    }

    pub fn promise(&mut self, promise: Promise, maker: Option<&Origin>) {
        let (name, namespaces) = (promise.name.clone(), promise.namespaces.clone());
        let promised = Promised { promise, maker: maker.cloned() };
        match namespaces {
            Namespaces::Named(namespace) if promised.is_for_one_secret() => {
                insert(&mut self.promises, &name, &namespace, promised);
            }
            _ => self.open_promises.push((WildMatch::new(&name), promised)),
        }
    }

    pub fn add_namespace(&mut self, name: &str, labels: Value) {
        self.namespace_labels.insert(name.to_owned(), labels);
    }

    pub fn add_mounted_class(&mut self, namespace: &str, class: &str) {
        self.mounted_classes.insert((namespace.to_owned(), class.to_owned()));
    }

    pub fn all_listed(&self) -> &[Listed] {
        &self.listed
    }

    pub fn find(&self, key: Key) -> Found<'_> {
        let promises: Vec<&Promised> = self.promises_of(key).collect();
        let is_filler = |one: &&&Promised| one.promise.effect == Effect::Fills;
        // Of two manifests, the later one is applied last.
        if let Some(listed) = self.listed_as(key).next_back() {
            let Some(credential) = &listed.credential else {
                return Found::Expected(Shape::default());
            };
            // A copier leaves a Secret alone that is there already, such as its own source.
            let fillers = promises.iter().filter(|one| is_filler(one) || one.is_for_one_secret());
            let mut fillers = fillers.peekable();
            return match fillers.peek() {
                Some(_) => Found::Expected(filled(shape_of(credential), fillers)),
                None => Found::AsListed(credential),
            };
        }
        match promises
            .iter()
            .filter(|one| !is_filler(one))
            .min_by_key(|one| one.promise.name == "*")
        {
            Some(Promised { promise, maker: Some(maker) }) if promise.name == "*" => {
                Found::Perhaps(maker)
            }
            Some(first) => {
                let named = promises.iter().filter(|one| one.promise.name != "*");
                Found::Expected(filled(first.promise.shape.clone(), named))
            }
            None if promises.is_empty() => Found::Nothing,
            None => Found::OnlyFilled,
        }
    }

    /// The manifests that bring the object about.
    pub fn origins(&self, key: Key) -> Vec<&Origin> {
        let creators = self.promises_of(key).filter(|one| one.promise.effect == Effect::Creates);
        let makers = creators.filter(|one| one.is_for_one_secret());
        let listed = self.listed_as(key).map(|listed| &listed.origin);
        listed.chain(makers.filter_map(|one| one.maker.as_ref())).collect()
    }

    /// Another namespace in which the input has an object of this kind and name.
    pub fn other_namespace(&self, key: Key) -> Option<&str> {
        let listed = self.positions.get(key.name).into_iter().flatten().filter(|(_, positions)| {
            positions.iter().any(|position| self.listed[*position].kind == key.kind)
        });
        let promised = self.promises.get(key.name).into_iter().flatten().filter(|(_, promises)| {
            key.kind == Kind::Secret
                && promises.iter().any(|one| one.promise.effect != Effect::Fills)
        });
        let namespaces = listed.map(|(name, _)| name).chain(promised.map(|(name, _)| name));
        namespaces.map(String::as_str).find(|namespace| *namespace != key.namespace)
    }

    fn listed_as(&self, key: Key) -> impl DoubleEndedIterator<Item = &Listed> {
        let listed = under(&self.positions, key).iter().map(|position| &self.listed[*position]);
        listed.filter(move |one| one.kind == key.kind)
    }

    /// Those for this Secret alone come first.
    fn promises_of(&self, key: Key) -> impl Iterator<Item = &Promised> {
        let open = self.open_promises.iter().filter(move |(name, _)| name.matches(key.name));
        let named = under(&self.promises, key).iter();
        let labels = self.namespace_labels.get(key.namespace);
        named.chain(open.map(|(_, promised)| promised)).filter(
            move |Promised { promise, .. }| {
                let is_due = match &promise.effect {
                    Effect::CreatesOnMount(class) => {
                        self.mounted_classes.contains(&(key.namespace.to_owned(), class.clone()))
                    }
                    Effect::Creates | Effect::Fills => true,
                };
                key.kind == Kind::Secret
                    && is_due
                    && promise.namespaces.include(key.namespace, labels)
            },
        )
    }
}

impl Promised {
    fn is_for_one_secret(&self) -> bool {
        matches!(self.promise.namespaces, Namespaces::Named(_)) && !self.promise.name.contains('*')
    }
}

fn insert<T>(index: &mut ByName<T>, name: &str, namespace: &str, entry: T) {
    index.entry(name.to_owned()).or_default().entry(namespace.to_owned()).or_default().push(entry);
}

fn under<'a, T>(index: &'a ByName<T>, key: Key) -> &'a [T] {
    index.get(key.name).and_then(|named| named.get(key.namespace)).map_or(&[], Vec::as_slice)
}

fn filled<'a>(shape: Shape, fillers: impl Iterator<Item = &'a &'a Promised>) -> Shape {
    fillers.fold(shape, |shape, filler| shape.filled_by(&filler.promise.shape))
}

fn shape_of(secret: &Credential) -> Shape {
    let secret: Value = serde_json::from_str(&secret.json).unwrap_or_default();
    let promise = Promise::new("", Namespaces::Any).of_type(text_at(&secret, "/type"));
    promise.with_keys(keys(&secret["data"])).shape
}
