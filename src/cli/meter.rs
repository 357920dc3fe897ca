//! A progress bar for long runs, and Ctrl-C as a way to stop one and keep its results.

use indicatif::{ProgressBar, ProgressStyle};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Once, OnceLock};
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
const QUIET_START: Duration = Duration::from_millis(500);

pub struct Meter {
    total: u64,
    done: AtomicU64,
    started: Instant,
    bar: OnceLock<ProgressBar>,
}

impl Meter {
    pub fn new(total: u64) -> Self {
        Self { total, done: AtomicU64::new(0), started: Instant::now(), bar: OnceLock::new() }
    }

    /// Gives whether to go on. Until the first trials are done, Ctrl-C ends the program as usual.
    pub fn advance(&self, trials: u64) -> bool {
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let stop = || {
                if INTERRUPTED.swap(true, Relaxed) {
                    std::process::exit(130);
                }
            };
            // Without a handler the run can still finish.
            let _ = ctrlc::set_handler(stop);
        });
        let done = self.done.fetch_add(trials, Relaxed) + trials;
        if self.started.elapsed() > QUIET_START {
            self.bar.get_or_init(|| self.bar(done)).set_position(done);
        }
        !self.is_interrupted()
    }

    /// It is drawn on standard error, and only if that is a terminal.
    fn bar(&self, done: u64) -> ProgressBar {
        let style =
            ProgressStyle::with_template("{bar:30} {percent}%, {eta} left. Ctrl-C stops here");
        let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
        ProgressBar::new(self.total).with_style(style).with_position(done)
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Relaxed)
    }

    pub fn finish(&self) {
        self.bar.get().into_iter().for_each(ProgressBar::finish_and_clear);
    }
}
