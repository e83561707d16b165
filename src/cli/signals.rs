//! On Ctrl-C or SIGTERM, stops every program, lets the command clean up, and then dies of the signal.

use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::low_level::emulate_default_handler;

use crate::sandbox;

/// How long a command has to clean up before it is killed, as it may be blocked on a read.
const GRACE: Duration = Duration::from_secs(2);

pub struct Signals {
    caught: Arc<AtomicI32>,
}

impl Signals {
    /// Starts the signal thread. If that fails, a signal kills the judge, and the sandbox ends its programs.
    pub fn catch() -> Self {
        let caught = Arc::new(AtomicI32::new(0));
        let shared = caught.clone();
        _ = std::thread::Builder::new().spawn(move || {
            let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) else { return };
            let Some(signal) = signals.forever().next() else { return };
            shared.store(signal, SeqCst);
            sandbox::interrupt();
            std::thread::sleep(GRACE);
            _ = emulate_default_handler(signal);
        });
        Self { caught }
    }

    /// Raises a caught signal again. A shell stops its loop only if the child died of the signal.
    pub fn die_if_caught(self) {
        if let signal @ 1.. = self.caught.load(SeqCst) {
            _ = emulate_default_handler(signal);
        }
    }
}
