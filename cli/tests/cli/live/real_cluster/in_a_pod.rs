//! With the files and variables that a pod has.

use std::{fs, path::Path};

use super::{Namespaces, folder, kubectl, podcreds_command};
use crate::live::machine::{Home, podcreds};

#[test]
#[ignore = "needs the test cluster: make cluster-tests"]
fn the_pods_own_credentials_are_used_only_if_there_is_no_kubeconfig() {
    let _namespace = Namespaces::create("own");
    kubectl("-n own create rolebinding view --clusterrole=view --serviceaccount=own:default", &[]);
    // The test cluster has a /run of its own.
    let files = Path::new("/var/run/secrets/kubernetes.io/serviceaccount");
    assert!(!files.exists());
    fs::create_dir_all(files).unwrap();
    fs::copy(folder().join("tls.crt"), files.join("ca.crt")).unwrap();
    fs::write(files.join("namespace"), "own").unwrap();
    fs::write(files.join("token"), kubectl("-n own create token default", &[])).unwrap();

    let home = Home::new();
    let faulty = home.write("faulty", "clusters: [");
    let scan = |kubeconfig: &Path| {
        let mut scan = podcreds_command("scan");
        scan.env("HOME", faulty.parent().unwrap()).env("KUBECONFIG", kubeconfig);
        scan.env("KUBERNETES_SERVICE_HOST", "127.0.0.1").env("KUBERNETES_SERVICE_PORT", "6443");
        podcreds(&mut scan, "")
    };
    let [without, with_faulty, with_absent] =
        [Path::new(""), &faulty, Path::new("absent")].map(scan);
    fs::remove_dir_all(files).unwrap();
    without.exits(0).says("There is no pod or workload in namespace own.");
    with_faulty.exits(2).says("no valid kubeconfig");
    with_absent.exits(2).says("KUBECONFIG names no file that exists");
}
