//! Classes and volumes. Each driver has keys of its own, so none is claimed.

use super::{Place, Reference};

/// kubernetes-csi/external-provisioner, `pkg/controller/controller.go`, and
/// kubernetes-csi/external-snapshotter, `pkg/utils/util.go`.
pub fn class(object: &Place) -> Vec<Reference> {
    let parameters = object.field("parameters");
    let read = |parameter: &Place| {
        let name = parameter.name;
        let is_current = name.starts_with("csi.storage.k8s.io/") && name.ends_with("secret-name");
        let is_deprecated = name.starts_with("csi") && name.ends_with("SecretName");
        let reference = parameter.secret_name().filter(|_| is_current || is_deprecated)?;
        Some(reference.in_namespace(&parameters.value[format!("{name}space")]))
    };
    parameters.fields().iter().filter_map(read).collect()
}

/// Kubernetes' `PersistentVolumeSpec`.
pub fn volume(object: &Place) -> Vec<Reference> {
    let sources = object.field("spec").fields();
    let selectors = sources.iter().flat_map(Place::fields).filter(Place::is_secret_ref);
    let selected = selectors
        .filter_map(|place| Some(place.selector()?.in_namespace(&place.value["namespace"])));
    let share = object.at("spec.azureFile");
    let account = share.field("secretName").secret_name();
    selected.chain(account.map(|it| it.in_namespace(&share.value["secretNamespace"]))).collect()
}
