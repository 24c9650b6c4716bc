//! The fields that the guard lists of each pod.

/// The server keeps every listed pod in memory for good, so it is asked for little.
pub fn that_name_secrets() -> Vec<String> {
    const OF_A_CONTAINER: [&str; 8] = [
        "name",
        "image",
        "imagePullPolicy",
        "env.valueFrom.secretKeyRef",
        "envFrom.secretRef",
        "volumeMounts.name",
        "volumeMounts.subPath",
        "volumeDevices.name",
    ];
    const OF_A_VOLUME: [&str; 8] = [
        "name",
        "secret",
        "projected.sources.secret",
        "csi",
        "azureFile",
        "iscsi",
        "flexVolume",
        "image",
    ];
    let mut fields = vec!["status.phase".to_owned(), "spec.imagePullSecrets".to_owned()];
    for (list, of_each) in [
        ("containers", &OF_A_CONTAINER[..]),
        ("initContainers", &OF_A_CONTAINER),
        ("volumes", &OF_A_VOLUME),
    ] {
        fields.extend(of_each.iter().map(|field| format!("spec.{list}.{field}")));
    }
    fields
}
