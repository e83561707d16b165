//! Accepts connections, within limits on their number and on how long they may idle.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower_http::add_extension::AddExtension;

use crate::server::limits;

/// The most that is buffered for a connection, and so the limit on a request's headers.
const BUFFER_BYTES: usize = 32 << 10;

/// The address that a request came from.
#[derive(Clone, Copy)]
pub struct Peer(pub IpAddr);

/// Counts what each key has open.
pub struct Slots<Key>(Arc<Mutex<HashMap<Key, usize>>>);

pub struct Slot<Key: Eq + Hash> {
    key: Key,
    open: Arc<Mutex<HashMap<Key, usize>>>,
}

impl<Key> Default for Slots<Key> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<Key: Eq + Hash + Copy> Slots<Key> {
    pub fn take(&self, key: Key, limit: usize) -> Option<Slot<Key>> {
        let mut open = self.0.lock();
        let count = open.entry(key).or_default();
        (*count < limit).then(|| {
            *count += 1;
            Slot { key, open: self.0.clone() }
        })
    }
}

impl<Key: Eq + Hash> Drop for Slot<Key> {
    fn drop(&mut self) {
        let mut open = self.open.lock();
        match open.get_mut(&self.key) {
            Some(count) if *count > 1 => *count -= 1,
            _ => _ = open.remove(&self.key),
        }
    }
}

pub async fn accept(listener: TcpListener, router: Router) {
    let (all, by_address) = (Arc::new(Semaphore::new(connection_limit())), Slots::default());
    while let Ok(permit) = all.clone().acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let address = peer.ip().to_canonical();
        let limit = if address.is_loopback() { usize::MAX } else { limits::CONNECTIONS_PER_ADDRESS };
        if let Some(slot) = by_address.take(address, limit) {
            let router = router.clone();
            tokio::spawn(async move {
                let _held = (permit, slot);
                serve(stream, address, router).await;
            });
        }
    }
}

async fn serve(stream: TcpStream, address: IpAddr, router: Router) {
    _ = stream.set_nodelay(true);
    // It closes a connection whose client has stopped reading.
    #[cfg(target_os = "linux")]
    let _ = rustix::net::sockopt::set_tcp_user_timeout(&stream, limits::TRANSFER.as_millis() as u32);
    let service = TowerToHyperService::new(AddExtension::new(router, Peer(address)));
    let mut http = http1::Builder::new();
    // The wait for headers starts when the last answer ends, so it also closes idle connections.
    http.timer(TokioTimer::new()).header_read_timeout(limits::IDLE).max_buf_size(BUFFER_BYTES);
    _ = http.serve_connection(TokioIo::new(stream), service).await;
}

/// Raises the limit on open files as far as is allowed, and leaves half of them for judging.
fn connection_limit() -> usize {
    let (limit, wanted) = (getrlimit(Resource::Nofile), 2 * limits::CONNECTIONS as u64);
    if limit.current.is_some_and(|current| current < wanted) {
        _ = setrlimit(
            Resource::Nofile,
            Rlimit { current: Some(limit.maximum.unwrap_or(wanted).min(wanted)), ..limit },
        );
    }
    (getrlimit(Resource::Nofile).current.unwrap_or(wanted).min(wanted) / 2) as usize
}
