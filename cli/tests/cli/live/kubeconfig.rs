//! Kubeconfigs, exec plugins and proxies, as kubectl takes them.

use std::{
    io::{self, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    thread,
};

use base64::{
    Engine,
    prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD},
};
use serde_json::{Value, json};

use crate::{
    live::{
        machine::{Cluster, Home, SECRET, podcreds},
        objects::{Edit, reader, secret},
        servers::{
            api::{Objects, kubeconfig, status},
            http::{IDENTITY, Request, Response, Server, read_request},
        },
    },
    run::Run,
};

const CREDENTIAL: &str = r#"{"kind": "ExecCredential", "status": {"token": "s3cret-of-plugin"}}"#;

fn shop() -> [Value; 2] {
    [reader("web", "db", "password"), secret("db", &["password"])]
}

fn config_for(cluster: &Cluster, user: Value) -> Value {
    kubeconfig(json!({"server": format!("http://{}", cluster.api.address)}), user)
}

fn logging_in_as(user: Value) -> Cluster {
    let cluster = Cluster::new(shop());
    cluster.home.write(".kube/config", config_for(&cluster, user));
    cluster
}

fn with_plugin(script: &str) -> Cluster {
    logging_in_as(json!({"exec": {
        "apiVersion": "client.authentication.k8s.io/v1",
        "command": "/bin/sh",
        "args": ["-c", script, "s3cret-argument"],
        "env": [{"name": "KEY", "value": "s3cret-variable"}],
    }}))
}

#[track_caller]
fn assert_sent_only(cluster: &Cluster, token: &str) {
    let mut sent: Vec<_> =
        cluster.api.requests().into_iter().map(|one| one.authorization).collect();
    sent.dedup();
    assert_eq!(sent, [Some(format!("Bearer {token}"))]);
}

#[test]
fn a_plugin_runs_once_and_leaves_standard_input_alone() {
    let script = format!("echo $KEY $KUBERNETES_EXEC_INFO >>runs; read line; echo '{CREDENTIAL}'");
    let cluster = with_plugin(&script);
    let run = cluster.home.run_on("check --live -ojson -", &shop()[..1]);
    assert_eq!(run.exits(0).verdicts_by_name(), ["web: accepted"]);
    let runs = cluster.home.read("runs");
    assert!(runs.starts_with("s3cret-variable {") && runs.contains(r#""interactive":false"#));
    assert_eq!(runs.lines().count(), 1);
    assert_sent_only(&cluster, "s3cret-of-plugin");
}

#[test]
fn a_contexts_namespace_that_is_no_name_is_told_and_never_sent() {
    let cluster = Cluster::new(shop());
    for name in ["my shop", "shop/secrets?", "Läden"] {
        let config = config_for(&cluster, json!({}));
        let config = config.with("contexts/0/context/namespace", json!(name));
        cluster.home.write(".kube/config", config);
        cluster.run("scan").exits(2).says(&format!("the kubeconfig has the namespace {name:?}"));
    }
    assert!(cluster.api.requests().is_empty());
    cluster.run("scan -n shop").exits(0);
}

#[test]
fn a_failing_plugin_is_named_and_not_quoted() {
    for (script, words) in [
        ("echo $KEY; echo Please sign in. >&2; exit 3", "/bin/sh failed with exit code 3"),
        ("echo Please sign in. >&2; exit 3", "Please sign in."),
        ("echo '{\"status\": \"s3cret\"}'", "printed no ExecCredential"),
        ("echo '{\"status\": {}}'", "neither a token nor a certificate"),
        (r#"printf %s '{"status": {"token": "s3cret\nb"}}'"#, "the token holds a line break"),
    ] {
        let cluster = with_plugin(script);
        cluster.run("scan").exits(2).says(words);
        assert!(cluster.api.requests().is_empty());
    }
}

#[test]
fn an_absent_plugin_is_named_with_its_hint() {
    let exec = json!({"command": "./no-such-plugin", "installHint": "Install it\nfirst."});
    logging_in_as(json!({"exec": exec}))
        .run("scan")
        .exits(2)
        .says("no-such-plugin was not found. Install it first.");
}

#[test]
fn a_failing_auth_provider_is_not_quoted() {
    let config = json!({"cmd-path": "/bin/sh", "cmd-args": "-c false s3cret-argument"});
    let cluster = logging_in_as(json!({"auth-provider": {"name": "gcp", "config": config}}));
    cluster.run("scan").exits(2).says("auth-provider gave no credentials");
}

#[test]
fn a_gcp_token_is_sent_if_a_header_can_hold_it() {
    let with = |config| logging_in_as(json!({"auth-provider": {"name": "gcp", "config": config}}));
    let printing = |text| with(json!({"cmd-path": "/bin/echo", "cmd-args": text}));
    let cluster = printing(r#"{"access_token":"s3cret","token_expiry":"2999-01-01T00:00:00Z"}"#);
    cluster.run("scan").exits(0);
    assert_sent_only(&cluster, SECRET);
    printing(SECRET).run("scan").exits(2).says("auth-provider gave no credentials");
    with(json!({"id-token": "s3cret\nb"})).run("scan").exits(2).says("holds a line break");
}

#[test]
fn oidc_credentials_are_used_while_valid_and_never_refreshed() {
    let issuer = Server::tls(|_: &Request| Response::empty(500));
    let jwt = |expiry: u64| {
        format!("s3cret.{}.c", BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()))
    };
    let holding = |id_token: &str| {
        logging_in_as(json!({"auth-provider": {"name": "oidc", "config": {
            "idp-issuer-url": format!("https://{}", issuer.address),
            "client-id": "kubectl",
            "client-secret": SECRET,
            "refresh-token": SECRET,
            "id-token": id_token,
        }}}))
    };
    let valid = jwt(99_999_999_999);
    let cluster = holding(&valid);
    cluster.run("scan").exits(0);
    assert_sent_only(&cluster, &valid);
    for (id_token, words) in [
        (&*jwt(1), "has expired: to renew it, run any kubectl command"),
        ("", "have no id-token: to renew it"),
        (SECRET, "is no JWT"),
    ] {
        let cluster = holding(id_token);
        cluster.run("scan").exits(2).says(words);
        assert!(cluster.api.requests().is_empty());
    }
    assert!(issuer.requests().is_empty());
}

#[test]
fn a_refused_plugin_runs_once_more_for_all_threads() {
    let counting = r#"echo run >>runs; n=0; while read line; do n=$((n+1)); done <runs
        echo "status: {token: s3cret-$n}""#;
    let failing = format!("[ -e runs ] && echo run >>runs && exit 3; {counting}");
    let constant = format!("echo run >>runs; echo '{CREDENTIAL}'");
    for (script, accepted, code, words) in [
        (counting, "Bearer s3cret-2", 0, "1 checked"),
        (counting, "", 2, "does not accept the kubeconfig's credentials"),
        (&constant, "", 2, "does not accept the kubeconfig's credentials"),
        (
            &failing,
            "",
            2,
            "cannot renew the kubeconfig's credentials: the exec plugin /bin/sh failed",
        ),
    ] {
        let cluster = Cluster::with_faults(shop(), move |request| {
            (request.authorization.as_deref() != Some(accepted)).then(|| status(401, "", ""))
        });
        let user = json!({"exec": {"command": "/bin/sh", "args": ["-c", script]}});
        cluster.home.write(".kube/config", config_for(&cluster, user));
        cluster.run("scan").exits(code).says(words);
        assert_eq!(cluster.home.read("runs").lines().count(), 2, "{script}");
    }
}

#[test]
fn a_token_file_is_read_again_when_its_token_is_refused() {
    let elsewhere = Home::new();
    let user = json!({"tokenFile": elsewhere.write("token", "s3cret-old")});
    let cluster = Cluster::with_faults(shop(), move |request| {
        let is_old = request.authorization.as_deref() == Some("Bearer s3cret-old");
        (is_old && request.path.ends_with("/db")).then(|| {
            elsewhere.write("token", "s3cret-new");
            status(401, "", "")
        })
    });
    cluster.home.write(".kube/config", config_for(&cluster, user));
    assert_eq!(cluster.run("scan -ojson").exits(0).verdicts_by_name(), ["web: accepted"]);
}

#[test]
fn a_token_file_may_end_in_a_line_break() {
    for ending in ["", "\n", "\r\n"] {
        let cluster = logging_in_as(json!({"tokenFile": "token"}));
        cluster.home.write(".kube/token", format!("s3cret-of-file{ending}"));
        cluster.run("scan").exits(0);
        assert_sent_only(&cluster, "s3cret-of-file");
    }
    logging_in_as(json!({"tokenFile": "absent"})).run("scan").exits(2).says("the token file");
}

#[test]
fn a_list_of_kubeconfigs_may_hold_absent_and_blank_ones() {
    let cluster = Cluster::new(shop());
    cluster
        .home
        .write("blank", "apiVersion: v1\nkind: Config\ncurrent-context: \"\"\nusers: null\n");
    cluster.home.write("empty", "");
    let run = |list: &str| podcreds(cluster.home.command("scan").env("KUBECONFIG", list), "");
    for list in ["absent:.kube/config", "blank:.kube/config", ":empty:.kube/config:", ""] {
        run(list).exits(0).says("1 checked");
    }
    run("absent").exits(2).says("KUBECONFIG names no file that exists: absent");
    run("blank").exits(2).says("no current-context");
}

#[test]
fn a_faulty_kubeconfig_is_an_error_inside_a_pod_too() {
    let cluster = Cluster::new(shop());
    let good = config_for(&cluster, json!({"token": SECRET}));
    for (config, words) in [
        (good.to_string().replace("s3cret\"", "s3cret"), "no valid kubeconfig, at line 1"),
        (json!({"users": SECRET}).to_string(), "no valid kubeconfig"),
        (good.clone().with("current-context", json!("other")).to_string(), "no context \"other\""),
        (good.with("clusters", json!([])).to_string(), "no cluster \"test\""),
        (String::new(), "no current-context"),
    ] {
        cluster.home.write(".kube/config", config);
        let mut scan = cluster.home.command("scan");
        scan.env("KUBERNETES_SERVICE_HOST", "127.0.0.1");
        scan.env("KUBERNETES_SERVICE_PORT", cluster.api.address.port().to_string());
        podcreds(&mut scan, "").exits(2).says("cannot use the kubeconfig").says(words);
    }
    Home::new().run("scan").exits(2).says("there is no ~/.kube/config");
}

#[test]
fn a_version_1_client_certificate_is_named_as_the_cause() {
    // It is one of version 3 without its first field, and so with two lengths less by five.
    let mut der = IDENTITY.cert.der().to_vec();
    let header = |at: usize| 2 + usize::from(der[at + 1] & 0x7f);
    let (outer_end, inner_end) = (header(0), header(0) + header(header(0)));
    assert_eq!(der.drain(inner_end..inner_end + 5).as_slice(), [0xa0, 3, 2, 1, 2]);
    for end in [outer_end, inner_end] {
        let (low, borrows) = der[end - 1].overflowing_sub(5);
        der[end - 1] = low;
        der[end - 2] -= u8::from(borrows);
    }
    let body = BASE64_STANDARD.encode(der);
    let pem = format!("-----BEGIN CERTIFICATE-----\n{body}\n-----END CERTIFICATE-----\n");
    let cluster = logging_in_as(json!({
        "client-certificate-data": BASE64_STANDARD.encode(pem),
        "client-key-data": BASE64_STANDARD.encode(IDENTITY.signing_key.serialize_pem()),
    }));
    cluster.run("scan").exits(2).says("X.509 version 1");
}

#[test]
fn an_empty_string_is_a_field_that_is_not_set() {
    let of_the_cluster =
        "certificate-authority certificate-authority-data proxy-url tls-server-name";
    let of_the_user = "token tokenFile username password client-certificate client-certificate-data \
        client-key client-key-data as as-uid";
    let fields = (of_the_cluster.split(' ').map(|name| format!("clusters/0/cluster/{name}")))
        .chain(of_the_user.split(' ').map(|name| format!("users/0/user/{name}")));
    let user = json!({"exec": {"command": "/bin/echo", "args": [CREDENTIAL]}});
    for field in fields {
        let (api, home) = (tls_api(), Home::new());
        let config =
            kubeconfig(json!({"server": format!("https://{}", api.address)}), user.clone());
        home.write(".kube/config", config.with(&field, json!("")));
        home.run("scan").exits(0);
        assert_eq!(identity_sent_to(&api), ["authorization: Bearer s3cret-of-plugin"], "{field}");
    }
}

/// The headers of the first request that say who is asking.
fn identity_sent_to(api: &Server) -> Vec<String> {
    let mut headers = api.requests().remove(0).headers;
    headers.retain(|line| line.starts_with("authorization") || line.starts_with("impersonate"));
    headers.sort();
    headers
}

#[test]
fn impersonation_is_whole_or_an_error() {
    let cluster = logging_in_as(json!({
        "as": "jo", "as-uid": "1234", "as-groups": ["a", "b"], "as-user-extra": {"a.io/b%": ["x", "y"]},
    }));
    cluster.run("scan").exits(0);
    assert_eq!(
        identity_sent_to(&cluster.api),
        [
            "impersonate-extra-a.io%2fb%25: x",
            "impersonate-extra-a.io%2fb%25: y",
            "impersonate-group: a",
            "impersonate-group: b",
            "impersonate-uid: 1234",
            "impersonate-user: jo",
        ]
    );
    for (user, words) in [
        (json!({"as-uid": "1234"}), "need a user in `as`"),
        (json!({"as": "jo", "as-uid": "1\n2"}), "holds a line break"),
    ] {
        let cluster = logging_in_as(user);
        cluster.run("scan").exits(2).says(words);
        assert!(cluster.api.requests().is_empty());
    }
}

#[test]
fn a_server_without_a_scheme_is_plain_http_and_gets_no_credentials() {
    let cluster = Cluster::new(shop());
    let server = json!({"server": cluster.api.address.to_string()});
    cluster.home.write(".kube/config", kubeconfig(server, json!({"token": SECRET, "as": "jo"})));
    cluster.run("scan").exits(0).says("1 checked");
    assert_eq!(identity_sent_to(&cluster.api), ["impersonate-user: jo"]);
    for server in ["", "/api", "://", "http://", "two words"] {
        scan_through(json!({"server": server}), &[]).exits(2).says("cannot use the kubeconfig");
    }
}

#[test]
fn a_remote_server_without_tls_gets_no_credentials() {
    let cluster = Cluster::new(shop());
    let proxy = format!("http://{}", tunnel_to(cluster.api.address));
    let server = json!({"server": "http://api.invalid", "proxy-url": proxy});
    cluster.home.write(".kube/config", kubeconfig(server, json!({"token": SECRET})));
    cluster.run("scan").exits(0).says("1 checked");
    assert_eq!(cluster.api.count(|request| request.authorization.is_some()), 0);
}

/// A proxy that takes every caller whom it has greeted to this server, whatever it asks for.
fn proxy_to(server: SocketAddr, greet: impl Fn(&TcpStream) + Send + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    thread::spawn(move || {
        for caller in listener.incoming().flatten() {
            greet(&caller);
            let server = TcpStream::connect(server).unwrap();
            for (from, to) in [(&caller, &server), (&server, &caller)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                thread::spawn(move || io::copy(&mut from, &mut to));
            }
        }
    });
    address
}

/// Gives the request's headers.
fn accept_connect(mut caller: &TcpStream) -> Vec<String> {
    let request = read_request(&mut BufReader::new(caller)).unwrap();
    assert_eq!(request.method, "CONNECT");
    caller.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
    request.headers
}

pub fn tunnel_to(server: SocketAddr) -> SocketAddr {
    proxy_to(server, |caller| _ = accept_connect(caller))
}

#[test]
fn a_proxys_password_is_decoded() {
    let http = proxy_to(tls_api().address, |caller| {
        let expected = format!("proxy-authorization: Basic {}", BASE64_STANDARD.encode("jo:p@s/s"));
        assert!(accept_connect(caller).contains(&expected));
    });
    // The messages are those of RFC 1928 and 1929: the method, the credentials, and the target.
    let socks = proxy_to(tls_api().address, |mut caller| {
        let exchanges: [(&[u8], &[u8]); 3] = [
            (b"\x05\x01\x02", b"\x05\x02"),
            (b"\x01\x02jo\x05p@s/s", b"\x01\x00"),
            (b"\x05\x01\x00\x03\x0bapi.invalid\x01\xbb", b"\x05\x00\x00\x01\0\0\0\0\0\0"),
        ];
        for (expected, answer) in exchanges {
            let mut message = vec![0; expected.len()];
            caller.read_exact(&mut message).unwrap();
            assert_eq!(message, expected);
            caller.write_all(answer).unwrap();
        }
    });
    for (scheme, proxy) in [("http", http), ("socks5", socks)] {
        let url = format!("{scheme}://jo:p%40s%2Fs@{proxy}");
        let cluster = json!({"server": "https://api.invalid", "proxy-url": url});
        scan_through(cluster, &[]).exits(0).says("1 checked");
    }
}

fn tls_api() -> Server {
    let objects = Objects::new(shop());
    Server::tls(move |request: &Request| objects.answer(request))
}

fn scan_through(cluster: Value, variables: &[(&str, String)]) -> Run {
    let home = Home::new();
    home.write(".kube/config", kubeconfig(cluster, json!({"token": SECRET})));
    podcreds(home.command("scan").envs(variables.iter().cloned()), "")
}

#[test]
fn a_proxy_needs_no_scheme() {
    let proxy = tunnel_to(tls_api().address);
    let cluster = json!({"server": "https://api.invalid"});
    for variable in [
        ("HTTPS_PROXY", proxy.to_string()),
        ("https_proxy", format!("user:s3cret@{proxy}")),
        ("HTTPS_PROXY", format!("http://{proxy}/")),
    ] {
        scan_through(cluster.clone(), &[variable]).exits(0).says("1 checked");
    }
    let own = cluster.clone().with("proxy-url", json!(format!("http://{proxy}")));
    scan_through(own, &[("NO_PROXY", "*".to_owned())]).exits(0).says("1 checked");
    let odd = format!("ftp://user:s3cret@{proxy}");
    scan_through(cluster, &[("HTTPS_PROXY", odd)]).exits(2).says("the proxy's scheme");
}

#[test]
fn a_server_that_is_exempt_is_not_reached_through_the_proxy() {
    let (api, elsewhere) = (tls_api(), tls_api());
    let proxy = ("HTTPS_PROXY", tunnel_to(elsewhere.address).to_string());
    let cluster = json!({"server": format!("https://{}", api.address)});
    scan_through(cluster, &[proxy, ("NO_PROXY", "127.0.0.1".to_owned())]).exits(0);
    assert!(elsewhere.requests().is_empty() && !api.requests().is_empty());
}
