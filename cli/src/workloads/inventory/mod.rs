//! All that was read, sorted by what it is to the policy.

pub mod creators;
mod credentials;
pub mod family;
mod kinds;
mod mentions;
mod objects;
mod origin;
pub mod rbac;
mod workload;

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result, bail};
use pod_credentials_policy::{Kind, PodKind};
use serde_json::{Value, value::to_raw_value};

pub use self::{
    credentials::Credential,
    kinds::is_partial_workload,
    objects::{Found, Key, Listed, Objects},
    origin::{Hook, HookTime, Origin, Tool},
    rbac::Rbac,
    workload::{Form, Workload},
};
use crate::{
    json::{entries, fields, is_stored, text_at},
    manifests::makers::{self, sops},
    report::{Identity, Place, Problem},
};

/// The text of each ConfigMap, by namespace and name.
pub type Scripts = HashMap<(String, String), String>;

#[derive(Default)]
pub struct Inventory {
    pub workloads: Vec<Workload>,
    pub objects: Objects,
    pub rbac: Rbac,
    pub scripts: Scripts,
    /// How many objects of each kind lead to pods that cannot be judged.
    pub unchecked: BTreeMap<String, usize>,
    pub errors: Vec<Problem>,
    pub notes: Vec<String>,
}

impl Inventory {
    /// `namespace` is for an object that names none.
    pub fn add(&mut self, mut object: Value, place: &Place, namespace: &str) -> Result<()> {
        if !object.is_object() {
            bail!(
                "expected a map, found {}",
                if object.is_array() { "a list" } else { "plain text" }
            );
        }
        let text = |pointer: &str| text_at(&object, pointer).map(str::to_owned);
        let kind = text("/kind").context("the document has no kind")?;
        if kind == "AdmissionReview" {
            return self.add_request(&object["request"], place);
        }
        let api_version = text("/apiVersion").context("the document has no apiVersion")?;
        let identity = Identity {
            namespace: text("/metadata/namespace").unwrap_or(namespace.to_owned()),
            name: name_of(&object).to_owned(),
            kind,
        };
        let origin = Origin { identity, place: place.clone(), hook: Hook::of(&object) };
        if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.remove("managedFields");
        }
        // An object of an old version is still judged, so that one run tells all that is wrong.
        let spelling =
            kinds::check_spelling(&api_version, &origin.identity.kind, origin.chart().is_some());
        let added = self.sort(kinds::group_of(&api_version), &origin, object);
        spelling.and(added).with_context(|| origin.identity.to_string())
    }

    fn sort(&mut self, group: &str, origin: &Origin, mut object: Value) -> Result<()> {
        let Identity { kind, namespace, name } = &origin.identity;
        let maker = makers::MakerObject { json: &object, name, namespace };
        for promise in makers::promises(group, kind, &maker) {
            self.objects.promise(promise, Some(origin));
        }
        let is_encrypted = sops::hides_something(&object);
        let has_data = ["data", "stringData"].iter().any(|field| object.get(field).is_some());
        if is_encrypted && (kind == "Secret" || (sops::is_encrypted(kind) && has_data)) {
            self.objects.promise(sops::secret(&maker), Some(origin));
            return Ok(());
        }
        match (group, kind.as_str()) {
            ("", "Secret") => return self.add_credential(Kind::Secret, origin, object),
            ("", "ServiceAccount") => {
                return self.add_credential(Kind::ServiceAccount, origin, object);
            }
            ("", "Namespace") => {
                self.objects.add_namespace(name, object["metadata"]["labels"].clone())
            }
            ("", "ConfigMap") => {
                let texts = fields(&object["data"]).filter_map(|(_, value)| value.as_str());
                let script = texts.collect::<Vec<_>>().join("\n");
                self.scripts.insert((namespace.clone(), name.clone()), script);
            }
            (rbac::GROUP, _) => self.rbac.add(kind, namespace, &object),
            _ => match form_of(group, kind, &object) {
                Some(_) if is_encrypted => self.leave_unchecked(&format!("encrypted {kind}")),
                Some(form) => {
                    if matches!(form, Form::Embedded(_)) {
                        kinds::complete_template(group, &mut object);
                    }
                    self.add_workload(form, origin, &object)?;
                }
                None if sops::is_encrypted(kind) => self.leave_unchecked("encrypted object"),
                None if kinds::hides_pods(group, kind, &object) => self.leave_unchecked(kind),
                None => {}
            },
        }
        Ok(())
    }

    fn leave_unchecked(&mut self, kind: &str) {
        *self.unchecked.entry(kind.to_owned()).or_default() += 1;
    }

    fn add_credential(&mut self, kind: Kind, origin: &Origin, object: Value) -> Result<()> {
        let (credential, outcome) = match Credential::store(kind, object) {
            Ok(credential) => (Some(credential), Ok(())),
            Err(error) => (None, Err(error)),
        };
        self.objects.list(Listed { kind, origin: origin.clone(), credential });
        outcome
    }

    fn add_workload(&mut self, form: Form, origin: &Origin, object: &Value) -> Result<()> {
        let namespace = &origin.identity.namespace;
        let (owner, json) = (owner_of(object, namespace), to_raw_value(object)?);
        let workload = Workload { origin: origin.clone(), owner, form, json };
        let pod = workload.pod_to_apply().and_then(|pointer| object.pointer(pointer));
        for volume in pod.into_iter().flat_map(|pod| entries(&pod["spec"]["volumes"])) {
            if let Some(class) = volume["csi"]["volumeAttributes"]["secretProviderClass"].as_str() {
                self.objects.add_mounted_class(namespace, class);
            }
        }
        self.workloads.push(workload);
        Ok(())
    }

    fn add_request(&mut self, request: &Value, place: &Place) -> Result<()> {
        let kind = text_at(request, "/kind/kind").context("the AdmissionReview has no request")?;
        let identity = Identity {
            kind: kind.to_owned(),
            namespace: text_at(request, "/namespace").unwrap_or_default().to_owned(),
            name: text_at(request, "/name").unwrap_or(name_of(&request["object"])).to_owned(),
        };
        let origin = Origin { identity, place: place.clone(), hook: None };
        let json = to_raw_value(request)?;
        self.workloads.push(Workload { origin, owner: None, form: Form::Request, json });
        Ok(())
    }
}

fn form_of(group: &str, kind: &str, object: &Value) -> Option<Form> {
    match PodKind::named(kind).filter(|_| !group.contains('.')) {
        Some(kind) if is_stored(object) => Some(Form::Stored(kind)),
        Some(kind) => Some(Form::Manifest(kind)),
        None => kinds::embedded_template(group, kind, object).map(Form::Embedded),
    }
}

fn name_of(object: &Value) -> &str {
    text_at(object, "/metadata/name").or(text_at(object, "/metadata/generateName")).unwrap_or("")
}

/// A mirror pod's controller is its Node, which is no workload.
fn owner_of(object: &Value, namespace: &str) -> Option<Identity> {
    let mut owners = entries(&object["metadata"]["ownerReferences"]);
    let owner = owners.find(|owner| owner["controller"] == true && owner["kind"] != "Node")?;
    Some(Identity {
        kind: text_at(owner, "/kind")?.to_owned(),
        namespace: namespace.to_owned(),
        name: text_at(owner, "/name")?.to_owned(),
    })
}
