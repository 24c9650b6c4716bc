//! What Helm may do while it renders a chart. tests/repositories has the rules for charts.

use std::{
    net::TcpListener,
    process::{Command, Stdio},
};

use crate::{
    PRIVATE,
    folders::{check_in, folder},
    offline::was_called,
    pod,
};

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";

#[test]
#[ignore = "needs helm: make tool-tests"]
fn neither_a_schema_nor_a_dependency_is_fetched() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/a", server.local_addr().unwrap());
    let chart = |metadata: &str| {
        folder(&[
            ("shop/Chart.yaml", metadata),
            ("shop/values.schema.json", &format!(r#"{{"$ref": "{url}"}}"#)),
            ("shop/templates/pod.yaml", &pod(PRIVATE)),
        ])
    };
    let repository =
        chart(&format!("{CHART}dependencies: [{{name: db, version: 1.0.0, repository: '{url}'}}]"));
    assert_eq!(check_in(&repository, &["."]).verdicts(), ["Pod default/web: accepted"]);
    assert!(!was_called(&server));
    assert!(!repository.path().join("shop/charts").exists());

    // Helm by itself does call the server, so the case is a real one.
    let repository = chart(CHART);
    let mut helm = Command::new("helm");
    helm.current_dir(&repository)
        .args(["template", "./shop"])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut helm = helm.spawn().unwrap();
    while !was_called(&server) {
        assert!(helm.try_wait().unwrap().is_none(), "Helm fetches nothing");
        std::thread::yield_now();
    }
    helm.kill().unwrap();
    helm.wait().unwrap();
}

#[test]
#[ignore = "needs helm: make tool-tests"]
fn helms_error_is_not_shown() {
    let repository = folder(&[
        ("shop/Chart.yaml", CHART),
        ("shop/values.yaml", "password: hunter2"),
        ("shop/templates/pod.yaml", "{{ fail .Values.password }}"),
        ("pod.yaml", &pod(PRIVATE)),
    ]);
    check_in(&repository, &["."]).exits(0).says("it requires a value").lacks("hunter2");
}
