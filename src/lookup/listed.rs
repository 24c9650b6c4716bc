//! The kinds that the guard lists, and the fields that it asks for.

use crate::subject::SubjectKind;

/// A kind whose objects use Secrets, and are listed by namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listed {
    Pods,
    /// Between their runs they have no pod.
    CronJobs,
}

impl Listed {
    pub fn group(self) -> &'static str {
        match self {
            Listed::Pods => "",
            Listed::CronJobs => "batch",
        }
    }

    pub fn api_version(self) -> &'static str {
        match self {
            Listed::Pods => "v1",
            Listed::CronJobs => "batch/v1",
        }
    }

    pub fn kind(self) -> SubjectKind {
        match self {
            Listed::Pods => SubjectKind::Pod,
            Listed::CronJobs => SubjectKind::CronJob,
        }
    }

    /// As RBAC names it.
    pub fn resource(self) -> &'static str {
        match self {
            Listed::Pods => "pods",
            Listed::CronJobs => "cronjobs",
        }
    }
}

/// The server keeps every listed object in memory for good, so it is asked for little.
pub fn fields_that_name_secrets(listed: Listed) -> Vec<String> {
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
    const OF_A_JOB: &str = "spec.jobTemplate.spec.template.spec";
    let (spec, mut fields) = match listed {
        Listed::Pods => ("spec", vec!["status.phase".to_owned()]),
        Listed::CronJobs => {
            (OF_A_JOB, vec!["spec.suspend".to_owned(), format!("{OF_A_JOB}.serviceAccountName")])
        }
    };
    fields.push(format!("{spec}.imagePullSecrets"));
    for (list, of_each) in [
        ("containers", &OF_A_CONTAINER[..]),
        ("initContainers", &OF_A_CONTAINER),
        ("volumes", &OF_A_VOLUME),
    ] {
        fields.extend(of_each.iter().map(|field| format!("{spec}.{list}.{field}")));
    }
    fields
}
