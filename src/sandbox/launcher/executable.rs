//! The executable that is running.

use std::ffi::c_void;
use std::io;
use std::path::PathBuf;

/// On Linux this works even if the file has been replaced, or lies where the user cannot reach it.
pub fn path() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// Whether the item is in it, and not in a shared library.
pub fn holds<T>(item: &T) -> bool {
    let base_of = |address: *const c_void| {
        // SAFETY: all zeros is a valid `Dl_info`, and the call only compares the address.
        unsafe {
            let mut found: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(address, &raw mut found);
            found.dli_fbase
        }
    };
    base_of(std::ptr::from_ref(item).cast()) == base_of(headers())
}

#[cfg(target_os = "linux")]
fn headers() -> *const c_void {
    // SAFETY: the call only reads the auxiliary vector.
    unsafe { libc::getauxval(libc::AT_PHDR) as _ }
}

#[cfg(target_os = "macos")]
fn headers() -> *const c_void {
    unsafe extern "C" {
        /// From `<crt_externs.h>`.
        safe fn _NSGetMachExecuteHeader() -> *const c_void;
    }
    _NSGetMachExecuteHeader()
}

/// Whether it is set-user-id, or the like.
pub fn has_gained_privileges() -> bool {
    // SAFETY: the call only reads the process's own state.
    unsafe {
        cfg_select! {
            target_os = "linux" => libc::getauxval(libc::AT_SECURE) != 0,
            _ => libc::issetugid() != 0,
        }
    }
}
