//! Just enough of HTTP/1.1, with a thread for each connection.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener},
    sync::{
        Arc, LazyLock, Mutex,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
    thread,
};

use base64::{Engine, prelude::BASE64_STANDARD};
use rcgen::{CertificateParams, CertifiedKey, KeyPair, PKCS_ECDSA_P256_SHA256};
use rustls::{
    ServerConfig, ServerConnection, StreamOwned,
    pki_types::{CertificateDer, PrivateKeyDer},
};
use serde_json::Value;

/// Of every server that [`Server::tls`] starts.
pub static IDENTITY: LazyLock<CertifiedKey<KeyPair>> = LazyLock::new(|| {
    let signing_key = KeyPair::generate_for(&PKCS_ECDSA_P256_SHA256).unwrap();
    let names = CertificateParams::new(["127.0.0.1".to_owned(), "api.invalid".to_owned()]).unwrap();
    CertifiedKey { cert: names.self_signed(&signing_key).unwrap(), signing_key }
});

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// Those of the query, and of a form in the body.
    pub parameters: Vec<(String, String)>,
    pub authorization: Option<String>,
    /// Each is a line, with the name in lower case.
    pub headers: Vec<String>,
}

#[derive(Clone)]
pub enum Response {
    Whole { code: u16, headers: Vec<(&'static str, String)>, body: String },
    HangUp,
    BrokenOff,
}

#[derive(Clone)]
pub struct Server {
    pub address: SocketAddr,
    record: Arc<Record>,
}

#[derive(Default)]
struct Record {
    requests: Mutex<Vec<Request>>,
    in_flight: AtomicUsize,
    most_in_flight: AtomicUsize,
}

pub trait Handler: Fn(&Request) -> Response + Send + Sync + 'static {}
impl<F: Fn(&Request) -> Response + Send + Sync + 'static> Handler for F {}

impl Request {
    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// `USER:PASSWORD`
    pub fn credential(&self) -> Option<String> {
        let encoded = self.authorization.as_ref()?.strip_prefix("Basic ")?;
        String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok()
    }
}

impl Response {
    pub fn text(code: u16, body: &str) -> Self {
        Response::Whole { code, headers: Vec::new(), body: body.to_owned() }
    }

    pub fn empty(code: u16) -> Self {
        Self::text(code, "")
    }

    pub fn json(code: u16, body: &Value) -> Self {
        Self::text(code, &body.to_string()).with("Content-Type", "application/json")
    }

    pub fn with(mut self, name: &'static str, value: &str) -> Self {
        if let Response::Whole { headers, .. } = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }
}

impl Server {
    pub fn plain(handler: impl Handler) -> Self {
        Self::start(None, handler)
    }

    pub fn tls(handler: impl Handler) -> Self {
        let key = PrivateKeyDer::Pkcs8(IDENTITY.signing_key.serialize_der().into());
        Self::tls_as(IDENTITY.cert.der().clone(), key, handler)
    }

    pub fn tls_as(
        certificate: CertificateDer<'static>,
        key: PrivateKeyDer<'static>,
        handler: impl Handler,
    ) -> Self {
        #[allow(deprecated, reason = "it picks the provider that podcreds is built with")]
        let config = ServerConfig::builder().with_no_client_auth();
        Self::start(
            Some(Arc::new(config.with_single_cert(vec![certificate], key).unwrap())),
            handler,
        )
    }

    fn start(tls: Option<Arc<ServerConfig>>, handler: impl Handler) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server { address: listener.local_addr().unwrap(), record: Arc::default() };
        let (own, handler) = (server.clone(), Arc::new(handler));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                stream.set_nodelay(true).unwrap();
                let (own, handler, tls) = (own.clone(), handler.clone(), tls.clone());
                thread::spawn(move || match tls.map(|tls| ServerConnection::new(tls).unwrap()) {
                    Some(tls) => own.serve(StreamOwned::new(tls, stream), &*handler),
                    None => own.serve(stream, &*handler),
                });
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.record.requests.lock().unwrap().clone()
    }

    pub fn count(&self, is_counted: impl Fn(&Request) -> bool) -> usize {
        self.requests().iter().filter(|request| is_counted(request)).count()
    }

    pub fn most_in_flight(&self) -> usize {
        self.record.most_in_flight.load(SeqCst)
    }

    fn serve(&self, stream: impl Read + Write, handler: &impl Handler) -> io::Result<()> {
        let (mut stream, record) = (BufReader::new(stream), &self.record);
        while let Some(request) = read_request(&mut stream) {
            record.requests.lock().unwrap().push(request.clone());
            record.most_in_flight.fetch_max(record.in_flight.fetch_add(1, SeqCst) + 1, SeqCst);
            let response = handler(&request);
            record.in_flight.fetch_sub(1, SeqCst);
            let out = stream.get_mut();
            match response {
                Response::HangUp => break,
                Response::BrokenOff => {
                    return out.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{");
                }
                Response::Whole { code, headers, body } => {
                    let mut text =
                        format!("HTTP/1.1 {code} -\r\nContent-Length: {}\r\n", body.len());
                    text.extend(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
                    text.extend(["\r\n", if request.method == "HEAD" { "" } else { &body }]);
                    out.write_all(text.as_bytes())?;
                    out.flush()?;
                }
            }
        }
        Ok(())
    }
}

pub fn read_request(stream: &mut impl BufRead) -> Option<Request> {
    let lines = stream.by_ref().lines().map_while(Result::ok);
    let lines: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let headers = lines.iter().filter_map(|line| line.split_once(": "));
    let header = |name: &str| {
        let found = headers.clone().find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(_, value)| value.to_owned())
    };
    let mut words = lines.first()?.split(' ');
    let (method, target) = (words.next()?, words.next()?);
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let mut body = vec![0; header("content-length").map_or(Ok(0), |text| text.parse()).ok()?];
    stream.read_exact(&mut body).ok()?;
    let parameters =
        [query.as_bytes(), &body].map(|form| form_urlencoded::parse(form).into_owned());
    Some(Request {
        method: method.to_owned(),
        path: path.to_owned(),
        parameters: parameters.into_iter().flatten().collect(),
        authorization: header("authorization"),
        headers: headers.map(|(name, value)| format!("{}: {value}", name.to_lowercase())).collect(),
    })
}
