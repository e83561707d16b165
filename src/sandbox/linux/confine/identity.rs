//! Who programs run as, and with which capabilities.
//!
//! An ordinary user's programs run as that user, with none. Root's run under an id of their own, since
//! root is exempt from the process limit and owns the system. They keep `CAP_DAC_OVERRIDE`, to reach a
//! toolchain in `/root`; the mounts or Landlock decide what it reaches.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use rustix::process::{Gid, Pid, Uid, getegid, geteuid, getpid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};
use walkdir::WalkDir;

use crate::sandbox::error::Step;

/// The start of a range of ids that no distribution assigns. Each sandbox adds its supervisor's pid.
const UNUSED_IDS: u32 = 0x7000_0000;
/// For a container that has only the first 65,536 ids.
const NOBODY: u32 = 65534;

#[derive(Clone, Copy)]
pub struct Identity {
    /// The user and group id to change to.
    run_as: Option<u32>,
    kept: CapabilitySet,
}

impl Identity {
    pub fn choose() -> io::Result<Self> {
        if !geteuid().is_root() {
            return Ok(Self { run_as: None, kept: CapabilitySet::empty() });
        }
        let effective = thread::capabilities(None)?.effective;
        let kept = CapabilitySet::DAC_OVERRIDE;
        if !effective.contains(kept | CapabilitySet::SETUID | CapabilitySet::SETGID | CapabilitySet::SETPCAP)
        {
            return Ok(Self { run_as: None, kept: effective & kept });
        }
        let maps = [own_ids("uid_map")?, own_ids("gid_map")?];
        let exists = |id: &u32| maps.iter().all(|ranges| ranges.iter().any(|range| range.contains(id)));
        let run_as = [UNUSED_IDS + getpid().as_raw_pid() as u32, NOBODY].into_iter().find(exists);
        Ok(Self { run_as, kept })
    }

    /// Writes the uid and gid maps of `child`'s new user namespace. Each id maps to itself.
    pub fn write_id_maps(self, child: Pid) -> io::Result<()> {
        let write = |file: &str, text: String| {
            fs::write(format!("/proc/{child}/{file}"), text).step(format!("write a user namespace's {file}"))
        };
        if self.run_as.is_none() {
            write("setgroups", "deny".into())?;
            write("uid_map", format!("{0} {0} 1", geteuid().as_raw()))?;
            return write("gid_map", format!("{0} {0} 1", getegid().as_raw()));
        }
        // Maps every id, since a capability applies only to files whose owners are mapped.
        ["uid_map", "gid_map"].into_iter().try_for_each(|file| {
            let line = |ids: Range<u32>| format!("{0} {0} {1}\n", ids.start, ids.len());
            write(file, own_ids(file)?.into_iter().map(line).collect())
        })
    }

    /// Gives a folder's files to the programs' user, so that they may change modes and times there.
    pub fn chown_tree(self, folder: &Path) {
        let Some(id) = self.run_as else { return };
        for entry in WalkDir::new(folder).into_iter().flatten() {
            // A failure is harmless: programs can still write, by `CAP_DAC_OVERRIDE`.
            let _ = std::os::unix::fs::lchown(entry.path(), Some(id), Some(id));
        }
    }

    /// Permanently switches the calling process, which must have one thread, to this identity.
    pub fn drop_privileges(self) -> io::Result<()> {
        if let Some(id) = self.run_as {
            // `NO_SETUID_FIXUP`: otherwise changing uid would drop the capability, and `access` would ignore it.
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)
                .step("keep a capability")?;
            let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
            thread::set_thread_groups(&[]).step("leave root's groups")?;
            thread::set_thread_res_gid(group, group, group).step("change group")?;
            thread::set_thread_res_uid(user, user, user).step("change user")?;
        }
        let sets = CapabilitySets { effective: self.kept, permitted: self.kept, inheritable: self.kept };
        thread::set_capabilities(None, sets).step("drop capabilities")?;
        if self.run_as.is_some() {
            thread::configure_capability_in_ambient_set(self.kept, true).step("set an ambient capability")?;
        }
        thread::set_no_new_privs(true).step("set no_new_privs")
    }
}

/// The ids that exist in the caller's user namespace.
fn own_ids(file: &str) -> io::Result<Vec<Range<u32>>> {
    let map = match fs::read_to_string(format!("/proc/self/{file}")) {
        // A kernel without user namespaces has every id.
        Err(error) if error.kind() == io::ErrorKind::NotFound => format!("0 0 {}", u32::MAX),
        map => map?,
    };
    let numbers: Vec<u32> = map.split_whitespace().filter_map(|number| number.parse().ok()).collect();
    Ok(numbers.chunks_exact(3).map(|line| line[0]..line[0].saturating_add(line[2])).collect())
}
