use std::{
    io::{BufReader, Write},
    net::TcpListener,
    thread,
    time::Duration,
};

use reqwest::Url;

use super::{
    client,
    http::{Request, Response, Server, read_request},
};
use crate::live::registry::client::{Authorization, Call};

const SHORT: Duration = Duration::from_millis(300);
const LONG: Duration = Duration::from_secs(60);
const TOO_SLOW: Option<&str> = Some("it does not answer in time");

/// A server that sends pieces of this size for as long as anyone reads.
fn endless(piece: usize, pause: Duration) -> Url {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            read_request(&mut BufReader::new(&stream));
            _ = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            while stream.write_all(&vec![b' '; piece]).is_ok() {
                thread::sleep(pause);
            }
        }
    });
    url.parse().unwrap()
}

#[test]
fn a_dripping_body_meets_the_deadline() {
    let (client, url) = (client(SHORT), endless(1, SHORT / 10));
    let outcome = client.call(Call::GetJson, &url, Authorization::None);
    assert_eq!(outcome.err().as_deref(), TOO_SLOW);
}

#[test]
fn redirects_share_one_deadline() {
    let server = Server::tls(|_: &Request| {
        thread::sleep(SHORT / 3);
        Response::empty(307).with("Location", "/again")
    });
    let url = format!("https://{}/", server.address).parse().unwrap();
    let outcome = client(SHORT).call(Call::HeadManifest, &url, Authorization::None);
    assert_eq!(outcome.err().as_deref(), TOO_SLOW);
}

#[test]
fn only_the_beginning_of_an_endless_body_is_read() {
    let (client, url) = (client(LONG), endless(1 << 16, Duration::ZERO));
    let length = |call| client.call(call, &url, Authorization::None).unwrap().body.len();
    assert_eq!((length(Call::GetJson), length(Call::GetManifest)), (1 << 20, 64));
}
