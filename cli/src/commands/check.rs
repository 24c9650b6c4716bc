//! `podcreds check`

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail};
use clap::ValueEnum;

use crate::{
    evaluate::{
        cluster::{Assumed, Cluster, ClusterReader},
        judge::{Judge, Policy},
        review::Review,
    },
    input,
    input::{
        STANDARD_INPUT, defaults,
        defaults::{Defaults, Settings},
    },
    inventory::{Rbac, builds},
    live,
    options::{Connection, FailOn, Judging},
    report::Report,
};

#[derive(clap::Args)]
#[command(mut_arg("context", |arg| arg.requires("live")))]
#[command(mut_arg("kubeconfig", |arg| arg.requires("live")))]
pub struct Check {
    /// YAML or JSON files, folders of them, kustomizations, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Look up in the cluster what the input lacks, and judge the users of its Secrets
    #[arg(long)]
    live: bool,
    /// Vouch for Secrets and accounts that the cluster has: NAME or NAMESPACE/NAME, with * and ?
    #[arg(long, value_name = "GLOB", value_delimiter = ',', value_parser = Assumed::parse)]
    assume: Vec<Assumed>,
    /// Leave out the files and folders whose name or path matches
    #[arg(long, value_name = "GLOB", value_parser = input::pattern)]
    exclude: Vec<glob::Pattern>,
    #[command(flatten)]
    connection: Connection,
    #[command(flatten)]
    judging: Judging,
}

impl Check {
    pub fn run(mut self) -> Result<ExitCode> {
        let is_piped = |path: &PathBuf| path == STANDARD_INPUT;
        if self.paths.iter().any(is_piped) && self.judging.settings.iter().any(is_piped) {
            bail!("standard input cannot hold both the settings and the manifests");
        }
        // A bad kubeconfig, module or setting is told before the input is waited for.
        let defaults = Defaults::read()?;
        self.fall_back_on(&defaults).context(defaults::FILE)?;
        let api = self.live.then(|| live::connect(&self.connection)).transpose()?;
        let source = api.clone().map(|api| api as Arc<dyn ClusterReader>);
        let policy = &self.policy(defaults.settings)?;
        let registries = live::registries(&self.judging.pulling)?;
        let told =
            self.connection.namespace.as_deref().or(source.as_ref().map(|one| one.namespace()));
        let guessed_namespace = told.is_none().then_some("default");
        let input = builds::read(&self.paths, &self.exclude, told.unwrap_or("default"))?;

        let (cluster, mut report) = (&Cluster::new(source, self.assume), Report::default());
        let judge = Judge {
            cluster,
            rbac: &Rbac::default(),
            policy,
            registries: registries.as_deref().map(|all| all as _),
        };
        let users = api.map(live::SecretUsers::new);
        let judge_users = |judge: &Judge, report: &mut Report| {
            users.iter().try_for_each(|users| users.judge(judge, report))
        };
        Review::new(judge, input, guessed_namespace, &mut report).run(&mut report, judge_users)?;
        judge.add_remarks_to(&mut report);
        self.judging.conclude(&report)
    }

    /// A flag takes the place of its key.
    fn fall_back_on(&mut self, Defaults { assume, exclude, fail_on, .. }: &Defaults) -> Result<()> {
        let assume = assume
            .iter()
            .map(|text| Assumed::parse(text).map_err(|why| anyhow!("assume: {text:?}: {why}")));
        let assume = assume.collect::<Result<_>>()?;
        let exclude = exclude
            .iter()
            .map(|text| input::pattern(text).with_context(|| format!("exclude: {text:?}")));
        let exclude = exclude.collect::<Result<_>>()?;
        let fail_on = fail_on.as_ref().map(|level| FailOn::from_str(level, false)).transpose();
        let fail_on = fail_on.map_err(|_| anyhow!("failOn: give reject or warn"))?;
        if self.assume.is_empty() {
            self.assume = assume;
        }
        if self.exclude.is_empty() {
            self.exclude = exclude;
        }
        self.judging.fail_on = self.judging.fail_on.or(fail_on);
        Ok(())
    }

    fn policy(&self, default: Option<Settings>) -> Result<Policy> {
        match self.judging.settings.clone().map(Settings::File).or(default) {
            Some(Settings::File(file)) => {
                self.judging.policy(input::settings::read(&file)?.settings, Some(&file))
            }
            Some(Settings::Given(settings)) => {
                self.judging.policy(settings, Some(Path::new(defaults::FILE)))
            }
            None => self.judging.policy(serde_json::Value::Null, None),
        }
    }
}
