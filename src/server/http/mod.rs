//! The web server: connections, who a request is from, and the guards that every route has.

mod connections;
mod errors;
mod guards;
mod multipart;
mod routes;
mod user;

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use tokio::runtime::{self, Runtime};

pub use self::connections::{Slot, Slots};
pub use self::guards::HasStyleAttributes;
pub use self::multipart::read_upload;
pub use self::user::{Contestant, Jury, Member, Posted, User, set_cookie};
use super::app::App;
use super::refusal::{Refusal, Result};

/// The rest of the machine is for judging.
const THREADS: usize = 2;
/// For the requests that wait for the disk.
const BLOCKING_THREADS: usize = 16;

/// What a handler is given.
pub type Shared = axum::extract::State<Arc<App>>;

pub fn start(app: Arc<App>, listener: TcpListener) -> io::Result<Runtime> {
    let mut builder = runtime::Builder::new_multi_thread();
    let runtime =
        builder.worker_threads(THREADS).max_blocking_threads(BLOCKING_THREADS).enable_all().build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    runtime.spawn(connections::accept(listener, routes::router(app)));
    Ok(runtime)
}

/// Does work that may wait for the disk. It goes on to its end even if the client leaves.
pub async fn blocking<T: Send + 'static>(
    app: &Arc<App>,
    work: impl FnOnce(&Arc<App>) -> Result<T> + Send + 'static,
) -> Result<T> {
    let app = app.clone();
    tokio::task::spawn_blocking(move || work(&app)).await.unwrap_or_else(|_| Err(Refusal::internal()))
}
