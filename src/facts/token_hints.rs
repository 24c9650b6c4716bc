//! Signs that a container needs the API, where no setting says so.

use super::{
    Facts,
    tokens::{Need, Who},
};
use crate::{
    ecosystem::{self, api_clients, spark, vault},
    kubernetes::pod::Container,
};

/// The end of the token's path, which its spellings with and without `/var` share.
const TOKEN_FOLDER: &str = "run/secrets/kubernetes.io/serviceaccount";

impl Facts<'_> {
    /// Who probably needs a token.
    pub fn likely_token_needs(&self) -> Vec<Need> {
        let of_the_pod = ecosystem::token_user(self.pod.object)
            .filter(|user| *user != vault::AGENT || !vault::finds_another_token(self.spec()));
        self.needs_shown_by(of_the_pod, |container| {
            let by_command = || reads_the_token(container).then_some("its command reads the token");
            api_clients::run_by(container).or_else(by_command)
        })
    }

    /// Those of them who take it to the API server, and so need it to be for that audience.
    pub fn likely_api_needs(&self) -> Vec<Need> {
        let of_the_pod = spark::uses_the_token(self.pod.object).then_some(spark::DRIVER);
        self.needs_shown_by(of_the_pod, api_clients::run_by)
    }

    fn needs_shown_by(
        &self,
        of_the_pod: Option<&'static str>,
        of_a_container: fn(&Container) -> Option<&'static str>,
    ) -> Vec<Need> {
        let mut needs = Vec::new();
        for (position, container) in self.spec().own_containers().enumerate() {
            let who = Who::Container(position);
            needs.extend(of_a_container(container).map(|reason| Need::shown_by(reason, who)));
        }
        // Any container that needs a token would meet this need too.
        if needs.is_empty() {
            needs.extend(of_the_pod.map(|reason| Need::shown_by(reason, Who::AnyContainer)));
        }
        needs
    }
}

/// A command that first tests whether the token is there does not count.
fn reads_the_token(container: &Container) -> bool {
    if !container.says("serviceaccount") {
        return false;
    }
    let words = container.words();
    let words: Vec<&str> =
        words.iter().map(|word| &**word).filter(|word| !word.is_empty()).collect();
    let script = words.join(" ");
    let lines: Vec<&str> = script
        .lines()
        .filter(|line| line.contains(TOKEN_FOLDER) && !line.trim_start().starts_with('#'))
        .collect();
    let names_the_file = |line: &&str| line.contains("kubernetes.io/serviceaccount/token");
    lines.iter().any(names_the_file)
        && !lines.iter().any(|line| allows_for_absence(line))
        && !tests_a_variable(&script)
}

fn allows_for_absence(line: &str) -> bool {
    let is_a_test = |word: &str| matches!(word, "test" | "[" | "[[" | "if" | "||" | "2>/dev/null");
    line.split([' ', ';', '(', ')']).any(is_a_test) || line.contains("exists")
}

/// As in `[ -f "$TOKEN_FILE" ]`.
fn tests_a_variable(script: &str) -> bool {
    let words: Vec<&str> = script.split(' ').collect();
    words.windows(3).any(|words| {
        matches!(words, ["[" | "[[" | "test" | "!", "-e" | "-f" | "-r" | "-s", operand]
            if operand.trim_start_matches('"').starts_with('$'))
    })
}
