//! kube's client, but with a proxy's credentials sent as kubectl sends them. kube leaves them
//! percent-encoded for an HTTP proxy, and drops them for a SOCKS one.

use http::Uri;
use hyper::rt::{Read, Write};
use hyper_util::{
    client::{
        legacy::{
            Builder,
            connect::{
                Connection, HttpConnector,
                proxy::{SocksV5, Tunnel},
            },
        },
        proxy::matcher::Matcher,
    },
    rt::TokioExecutor,
};
use kube::{Client, Config, client::ConfigExt};
use tower::{BoxError, Service, ServiceBuilder};

pub fn new(config: Config) -> kube::Result<Client> {
    let decode =
        |url: &Uri| Matcher::builder().all(url.to_string()).build().intercept(&config.cluster_url);
    let Some(proxy) = config.proxy_url.as_ref().and_then(decode) else {
        return Client::try_from(config);
    };
    let mut direct = HttpConnector::new();
    direct.enforce_http(false);
    direct.set_connect_timeout(config.connect_timeout);
    if proxy.uri().scheme_str() == Some("socks5") {
        let mut socks = SocksV5::new(proxy.uri().clone(), direct);
        if let Some((user, password)) = proxy.raw_auth() {
            socks = socks.with_auth(user.to_owned(), password.to_owned());
        }
        return through(socks, config);
    }
    let plain_or_tls = config.rustls_https_connector_with_connector(direct)?;
    let mut tunnel = Tunnel::new(proxy.uri().clone(), plain_or_tls);
    if let Some(credentials) = proxy.basic_auth() {
        tunnel = tunnel.with_auth(credentials.clone());
    }
    through(tunnel, config)
}

fn through<P>(proxy: P, config: Config) -> kube::Result<Client>
where
    P: Service<Uri> + Clone + Send + Sync + 'static,
    P::Response: Connection + Read + Write + Send + Unpin,
    P::Future: Send,
    P::Error: Into<BoxError>,
{
    let connector = config.rustls_https_connector_with_connector(proxy)?;
    let service = ServiceBuilder::new()
        .layer(config.base_uri_layer())
        .option_layer(config.auth_layer()?)
        .layer(config.extra_headers_layer()?)
        .map_err(BoxError::from)
        .service(Builder::new(TokioExecutor::new()).build(connector));
    Ok(Client::new(service, config.default_namespace))
}
