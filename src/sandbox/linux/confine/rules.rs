//! The Landlock rulesets. Each is built once, and applied to every program as it starts.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::{fs, io, ptr};

use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use crate::sandbox::error::{Step, checked};
use crate::sandbox::layout::{Access, DEVICES, Layout};

/// The first version that governs `truncate`.
pub const GOVERNS_TRUNCATION: i32 = 3;
/// The first version that keeps signals inside the sandbox.
pub const GOVERNS_SIGNALS: i32 = 6;
/// The first version that governs connecting to a socket by its path.
pub const GOVERNS_SOCKETS: i32 = 9;
/// At `basic`, later versions add only rights that the seccomp filter already withholds.
const NEWEST_ABI_USED: i32 = 6;

/// The kernel's version of Landlock.
pub fn version() -> io::Result<i32> {
    const ASK_FOR_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory and makes nothing.
    let result = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0usize, ASK_FOR_VERSION)
    };
    checked(result).map(|version| version as i32).step("use Landlock")
}

/// For `full`: sockets can be reached in the scratch folder, and not in the host's folders.
pub fn for_sockets(scratch: &Path) -> io::Result<OwnedFd> {
    // Allows `Refer` everywhere: by default any ruleset forbids moving files between folders.
    let ruleset = Ruleset::default()
        .handle_access(AccessFs::ResolveUnix | AccessFs::Refer)
        .and_then(Ruleset::create)
        .and_then(|ruleset| ruleset.add_rules(path_beneath_rules(["/"], AccessFs::Refer)))
        .and_then(|ruleset| ruleset.add_rules(path_beneath_rules([scratch], AccessFs::ResolveUnix)));
    descriptor_of(ruleset.map_err(io::Error::other)?)
}

/// For `basic`: only the layout and the scratch folder are accessible.
pub fn for_files(layout: &Layout, scratch: &Path, version: i32) -> io::Result<OwnedFd> {
    let abi = ABI::from(version.min(NEWEST_ABI_USED));
    let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(abi));
    if version >= GOVERNS_SIGNALS {
        ruleset = ruleset.and_then(|ruleset| ruleset.scope(Scope::from_all(abi)));
    }
    let mut rules =
        Rules { ruleset: ruleset.and_then(Ruleset::create).map_err(io::Error::other)?, abi, layout };

    let read = AccessFs::from_read(abi);
    let write = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
    for (path, access) in layout.places() {
        match access {
            Access::Readable => rules.allow_around_hidden(path, read)?,
            Access::Writable => rules.allow_around_hidden(path, write)?,
            Access::Hidden => {}
        }
    }
    for folder in layout.listable() {
        rules.allow(folder, AccessFs::ReadDir.into())?;
    }
    for device in DEVICES {
        rules.allow(Path::new(device), AccessFs::ReadFile | AccessFs::WriteFile)?;
    }
    // Allows all of `/proc`, as no rule can name the program's own part. Landlock still protects other
    // processes' memory, files and environment.
    rules.allow(Path::new("/proc"), AccessFs::ReadFile | AccessFs::ReadDir)?;
    rules.allow(scratch, write)?;
    descriptor_of(rules.ruleset)
}

fn descriptor_of(ruleset: RulesetCreated) -> io::Result<OwnedFd> {
    Option::from(ruleset).ok_or_else(|| io::Error::other("cannot use Landlock: it is turned off"))
}

struct Rules<'a> {
    ruleset: RulesetCreated,
    abi: ABI,
    layout: &'a Layout,
}

impl Rules<'_> {
    /// Landlock can only allow. So a folder with something hidden in it is allowed child by child.
    fn allow_around_hidden(&mut self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<()> {
        let mut hidden = self.layout.places().filter(|(_, access)| *access == Access::Hidden);
        match hidden.find(|(hidden, _)| hidden.starts_with(path)) {
            None => self.allow(path, rights),
            Some((hidden, _)) if hidden == path => Ok(()),
            Some(_) => {
                self.allow(path, AccessFs::ReadDir.into())?;
                let mut children = fs::read_dir(path).into_iter().flatten().flatten();
                children.try_for_each(|child| self.allow_around_hidden(&child.path(), rights))
            }
        }
    }

    fn allow(&mut self, path: &Path, rights: BitFlags<AccessFs>) -> io::Result<()> {
        // A path that is missing, or that the judge's user cannot open, gets no rule and stays inaccessible.
        let Ok(file) = open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty()) else {
            return Ok(());
        };
        let rights = match FileType::from_raw_mode(fstat(&file)?.st_mode) {
            FileType::Symlink => return Ok(()),
            FileType::Directory => rights,
            _ => rights & AccessFs::from_file(self.abi),
        };
        let added = (&mut self.ruleset).add_rule(PathBeneath::new(file, rights));
        added.map(drop).map_err(io::Error::other).step(format_args!("allow {}", path.display()))
    }
}
