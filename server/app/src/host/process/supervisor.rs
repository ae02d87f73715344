//! The hidden `supervise` command: it runs a program until that exits or our stdin closes, and then
//! ends all that the program started.

use std::ffi::OsString;
use std::io;
use std::process::{self, Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use anyhow::{Context, Result};

use super::{TICK, spawn_apart};

static MUST_STOP: AtomicBool = AtomicBool::new(false);

/// Exits with the program's code. It returns only if the program cannot be started.
pub fn supervise<T>(program: &OsString, arguments: &[OsString]) -> Result<T> {
    system::prepare();
    let started = spawn_apart(Command::new(program).args(arguments).stdin(Stdio::null()));
    let mut child = started.with_context(|| format!("cannot start {}", program.display()))?;
    thread::spawn(|| {
        // An error, too, means that whoever started us is gone.
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        MUST_STOP.store(true, Ordering::Relaxed);
    });
    while matches!(child.try_wait(), Ok(None)) && !MUST_STOP.load(Ordering::Relaxed) {
        thread::sleep(TICK);
    }
    let code = child.try_wait().ok().flatten().and_then(|status| status.code());
    system::end_all(&child);
    // If whoever started us was killed, nobody else will remove the folder that it gave the program.
    if let Ok(folder) = env::current_dir() {
        let _ = env::set_current_dir(env::temp_dir());
        crate::host::temporary::remove_if_abandoned(&folder);
    }
    process::exit(code.unwrap_or(1))
}

#[cfg(unix)]
#[allow(unsafe_code, reason = "the standard library can neither signal a group nor adopt orphans")]
mod system {
    use super::{Child, MUST_STOP, Ordering};

    pub(super) fn prepare() {
        extern "C" fn stop(_: libc::c_int) {
            MUST_STOP.store(true, Ordering::Relaxed);
        }
        for signal in [libc::SIGTERM, libc::SIGINT, libc::SIGHUP] {
            // SAFETY: the handler only stores to an atomic.
            unsafe { libc::signal(signal, stop as *const () as libc::sighandler_t) };
        }
        // A process that leaves the group, as a daemon does, then becomes our child when orphaned.
        #[cfg(target_os = "linux")]
        // SAFETY: this call takes no pointer.
        unsafe {
            libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1)
        };
    }

    pub(super) fn end_all(child: &Child) {
        end(-child.id().cast_signed());
        // The end of each child hands us its own.
        while children().into_iter().filter(|child| end(*child)).count() > 0 {}
    }

    /// Kills a process, or with a negative id a group, and waits for it. It fails for one that is
    /// gone, or has become another user's.
    fn end(id: libc::pid_t) -> bool {
        // SAFETY: the only pointer is null, which `waitpid` allows.
        unsafe {
            libc::kill(id, libc::SIGKILL) == 0 && libc::waitpid(id, std::ptr::null_mut(), 0) > 0
        }
    }

    /// Our children, adopted ones too. Only Linux has any but the first, and says who they are.
    fn children() -> Vec<libc::pid_t> {
        let own = std::process::id().to_string();
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let ours = entries.filter_map(|entry| {
            let id = entry.file_name().to_str()?.parse().ok()?;
            let stat = std::fs::read(entry.path().join("stat")).ok()?;
            // It reads `id (name) state parent`, and a name may hold anything.
            let stat = String::from_utf8_lossy(&stat);
            (stat.rsplit_once(") ")?.1.split(' ').nth(1)? == own).then_some(id)
        });
        ours.collect()
    }
}

#[cfg(windows)]
mod system {
    use super::{Child, Command};

    pub(super) fn prepare() {}

    pub(super) fn end_all(child: &Child) {
        // It fails when the program has ended already.
        let _ =
            Command::new("taskkill").args(["/F", "/T", "/PID", &child.id().to_string()]).output();
    }
}
