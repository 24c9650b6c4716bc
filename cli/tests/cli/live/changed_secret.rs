//! `check --live` on a Secret that pods use.

use serde_json::{Value, json};

use crate::{
    live::{
        machine::Cluster,
        objects::*,
        servers::{
            api::status,
            http::Server,
            registry::{self, PULLER},
        },
    },
    run::Run,
};

fn shop() -> Vec<Value> {
    let with_old_fault =
        reader("cart", "db", "user").with("spec/imagePullSecrets", json!([{"name": "absent"}]));
    let others =
        [secret("db", &["password", "user"]), with_old_fault, pod("stranger", IMAGE, &["absent"])];
    deployed(running(reader("web", "db", "password"))).into_iter().chain(others).collect()
}

fn check(cluster: &Cluster, input: &[Value]) -> Run {
    cluster.home.run_on("check --live -ojson -", input)
}

#[test]
fn its_users_are_judged_for_what_the_change_does_to_them() {
    let cluster = Cluster::new(shop());
    let run = check(&cluster, &[secret("db", &["user"])]);
    assert_eq!(
        run.exits(0).verdicts_by_name(),
        ["web: warned secret-key-missing", "cart: accepted"]
    );
    let run = check(&cluster, &[secret("db", &["user", "password", "new"])]);
    assert_eq!(run.exits(0).verdicts_by_name(), ["web: accepted", "cart: accepted"]);
    cluster.home.run_on("check --live --fail-on warn -", &[secret("db", &[])]).exits(1);
}

#[test]
fn a_user_that_changes_with_it_is_judged_as_it_will_be() {
    let input =
        [secret("db", &["user", "pass"]), workload("Deployment", &reader("web", "db", "pass"))];
    assert_eq!(
        check(&Cluster::new(shop()), &input).verdicts_by_name(),
        ["web: accepted", "cart: accepted"]
    );
}

#[test]
fn with_pull_a_new_password_is_tried_before_it_is_applied() {
    let server = Server::tls(registry::basic);
    let host = server.address.to_string();
    let user = pod("web", &format!("{host}/app:1"), &["regcred"]);
    let cluster = Cluster::new([user, pull_secret("regcred", &[(&host, PULLER)])]);
    let mistyped = pull_secret("regcred", &[(&host, "puller:wrong")]);
    let run = cluster.home.run_on("check --live --pull -ojson -", &[mistyped]);
    assert_eq!(run.exits(1).verdicts_by_name(), ["web: rejected pull-denied"]);
}

#[test]
fn without_the_right_to_list_it_is_an_error_only_if_nothing_else_was_checked() {
    let cluster = Cluster::with_faults(shop(), |request| {
        request.parameter("limit").map(|_| status(403, "Forbidden", ""))
    });
    check(&cluster, &[secret("db", &[])]).exits(2).says("cannot list");
    check(&cluster, &[secret("db", &[]), pod("new", IMAGE, &[])]).exits(0).says("cannot list");
}

#[test]
fn a_namespace_is_listed_once_for_all_builds() {
    let cluster = Cluster::new(shop());
    for name in ["db", "queue", "cache"] {
        let application = object("argoproj.io/v1alpha1", "Application", name)
            .with("spec/source/path", json!(format!("apps/{name}")))
            .with("spec/destination/namespace", json!("shop"));
        cluster.home.write(&format!("repository/argo/{name}.yaml"), application);
        cluster.home.write(&format!("repository/apps/{name}/secret.yaml"), secret(name, &["user"]));
    }
    cluster.run("check --live repository").says("[secret-key-missing]");
    assert_eq!(cluster.api.count(|request| request.path.ends_with("/pods")), 1);
}
