//! A running `podcreds watch`.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use super::machine::{Cluster, SECRET};

pub struct Watcher {
    pub child: Child,
    address: String,
}

impl Watcher {
    pub fn start(cluster: &Cluster, flags: &str) -> Self {
        let mut command =
            cluster.home.command(&format!("watch --listen 127.0.0.1:0 --interval 10ms{flags}"));
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let address = log.next().unwrap().split('/').nth(2).unwrap().to_owned();
        thread::spawn(move || log.count());
        Watcher { child, address }
    }

    pub fn get(&self, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.address).unwrap(), String::new());
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(!answer.contains(SECRET));
        answer
    }

    /// The page after so many rounds that all began after this call.
    pub fn after_rounds(&self, count: u64) -> String {
        let goal = value(&self.get("/metrics"), "podcreds_rounds_total") + count + 1;
        loop {
            let page = self.get("/metrics");
            if value(&page, "podcreds_rounds_total") >= goal {
                return page;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[track_caller]
pub fn value(page: &str, series: &str) -> u64 {
    page.lines().find_map(|line| line.strip_prefix(series)?.trim().parse().ok()).expect(page)
}
