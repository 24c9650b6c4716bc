//! `podcreds check`

use std::{path::PathBuf, process::ExitCode, sync::Arc};

use anyhow::{Result, bail};

use crate::{
    live,
    manifests::{self, STANDARD_INPUT},
    options::{Connection, Judging},
    report::{Place, Problem, Report},
    workloads::{
        checks,
        cluster::{Assumed, Cluster, ClusterReader},
        input,
        inventory::{Inventory, Workload, creators::Creators, family::families},
        judge::{Judge, survey},
    },
};

#[derive(clap::Args)]
#[command(mut_arg("context", |arg| arg.requires("live")))]
#[command(mut_arg("kubeconfig", |arg| arg.requires("live")))]
pub struct Check {
    /// YAML or JSON files, folders of them, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Look up in the cluster what the input lacks, and judge the users of its Secrets
    #[arg(long)]
    live: bool,
    /// Vouch for Secrets and accounts that the cluster has: NAME or NAMESPACE/NAME, with * and ?
    #[arg(long, value_name = "GLOB", value_delimiter = ',', value_parser = Assumed::parse)]
    assume: Vec<Assumed>,
    /// Leave out the files and folders whose name or path matches
    #[arg(long, value_name = "GLOB", value_parser = manifests::pattern)]
    exclude: Vec<glob::Pattern>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    judging: Judging,
}

impl Check {
    pub fn run(self) -> Result<ExitCode> {
        let is_piped = |path: &PathBuf| path == STANDARD_INPUT;
        if self.paths.iter().any(is_piped) && self.judging.settings.iter().any(is_piped) {
            bail!("standard input cannot hold both the settings and the manifests");
        }
        // A bad kubeconfig, module or setting is told before the input is waited for.
        let api = self.live.then(|| live::connect(&self.connection)).transpose()?;
        let source = api.clone().map(|api| api as Arc<dyn ClusterReader>);
        let policy = self.judging.policy(self.judging.settings_file()?.settings)?;
        let registries = self.judging.pull.then(live::registries).transpose()?;
        let own_namespace = source.as_ref().map_or("default", |source| source.namespace());
        let namespace = self.connection.namespace.as_deref().unwrap_or(own_namespace);
        let Inventory { mut workloads, objects, rbac, scripts, unchecked, errors, notes } =
            input::read(&self.paths, &self.exclude, namespace)?;

        let mut cluster = Cluster::new(objects, source);
        cluster.assumed = self.assume;
        let (rbac, policy, registries) = (&rbac, &policy, registries.as_deref());
        let judge = Judge { cluster: &cluster, rbac, policy, registries };
        cluster.creators = Creators::find(&workloads, rbac, &scripts, |namespace, pod| {
            judge.inspect(namespace, pod)
        });
        let judge = Judge { cluster: &cluster, rbac, policy, registries };

        let mut report = Report { errors, notes, ..Report::default() };
        report.summary.unchecked = unchecked;
        judge_input(&judge, &mut workloads, &mut report)?;
        if let Some(api) = api {
            live::judge_users(&api, &judge, &workloads, &mut report)?;
        }
        report.add_remarks(cluster.notes(), cluster.errors());
        self.judging.conclude(&report)
    }
}

fn judge_input(judge: &Judge, workloads: &mut [Workload], report: &mut Report) -> Result<()> {
    if workloads.is_empty() && report.errors.is_empty() && !report.summary.unchecked.is_empty() {
        report.errors.push(nothing_checked(report));
    }
    let families = families(workloads);
    let objects = survey(judge, workloads, &families, &mut report.errors, |workload| {
        let mut judgement = judge.judge(workload)?;
        judgement.findings.extend(checks::of_workload(judge, workload)?);
        Ok(judgement)
    })?;
    let credentials = judge.cluster.objects.all_listed().iter();
    let credentials = credentials.filter_map(|listed| checks::of_credential(judge, listed));
    objects.into_iter().chain(credentials).for_each(|object| report.add(object));
    Ok(())
}

/// Exit code 0 would say that all is well.
fn nothing_checked(report: &Report) -> Problem {
    let message = format!(
        "no pod could be checked: the input only leads to some ({}). Check what they render, \
         such as the output of `helm template`",
        report.summary.unchecked_kinds()
    );
    Problem { place: Place::default(), message }
}
