//! The limits, made small enough to reach.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::mpsc,
    thread,
};

use serde_json::Value;

use super::*;
use crate::live::api::{Api, Filter, MemoryBudget, Resource};

const SMALL: Limits = Limits { share: 1 << 10, largest: 1 << 20, ..Limits::USUAL };

/// `answer` is given the number of the connection.
fn served_by(
    limits: Limits,
    answer: impl Fn(usize, &TcpStream) -> io::Result<()> + Clone + Send + 'static,
) -> Transport {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (number, stream) in listener.incoming().flatten().enumerate() {
            let answer = answer.clone();
            thread::spawn(move || {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                answer(number, &stream)
            });
        }
    });
    let mut config = Config::new(url.parse().unwrap());
    config.root_cert = Some(Vec::new());
    Transport::new(config, limits).unwrap()
}

fn send(mut stream: &TcpStream, mut body: impl Read) -> io::Result<()> {
    stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
    io::copy(&mut body, &mut stream).map(drop)
}

fn failure(transport: &Transport) -> String {
    transport.get("/").err().unwrap().to_string()
}

#[test]
fn the_deadline_covers_the_body() {
    let limits = Limits { deadline: Duration::from_millis(50), ..SMALL };
    let transport = served_by(limits, |_, stream| send(stream, b"{".chain(stream)));
    assert!(failure(&transport).contains("no whole answer"));
}

#[test]
fn an_endless_body_is_cut_off() {
    let transport = served_by(SMALL, |_, stream| send(stream, io::repeat(b' ')));
    assert!(failure(&transport).contains("over 1 MiB"));
}

#[test]
fn large_answers_are_all_read_and_held_one_at_a_time() {
    let transport = served_by(SMALL, |_, stream| send(stream, io::repeat(b' ').take(1 << 20)));
    let held = std::sync::Mutex::new(());
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let answer = transport.get("/").unwrap();
                let _alone = held.try_lock().unwrap();
                thread::sleep(Duration::from_millis(10));
                assert_eq!(answer.bytes.len(), 1 << 20);
            });
        }
    });
}

#[test]
fn endless_pages_end_when_their_room_is_full() {
    let transport = served_by(Limits::USUAL, |number, stream| {
        let page = serde_json::json!({
            "kind": "List", "metadata": {"continue": number.to_string()}, "items": [{"n": number, "padding": "x".repeat(1 << 20)}],
        });
        send(stream, page.to_string().as_bytes())
    });
    let api = Api { transport, namespace: String::new() };
    let reader = crate::live::api::list::Whole::<Value>(std::marker::PhantomData);
    let listing =
        api.list_with(&reader, Resource::EVENT, None, Filter::All, &MemoryBudget::of(4 << 20));
    assert_eq!(listing.items.len(), 3);
    assert!(listing.error.unwrap().to_string().contains("more than 4 MiB"));
}

#[test]
fn dropping_it_closes_an_idle_connection() {
    let (sender, ends) = mpsc::channel();
    let transport = served_by(SMALL, move |_, mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")?;
        sender.send(stream.read(&mut [0])?).map_err(io::Error::other)
    });
    transport.get("/").unwrap();
    drop(transport);
    assert_eq!(ends.recv_timeout(Limits::USUAL.deadline), Ok(0));
}
