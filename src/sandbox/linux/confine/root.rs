//! The file system at `full`: a read-only root in memory, with the view and scratch space mounted in it.
//!
//! Until [`Root::enter`], the new root is the current folder, and absolute paths still name the host's files.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::fs::{CWD, FileType, fstat, statvfs};
use rustix::io::Errno;
use rustix::mount::{
    self, FsMountFlags, FsOpenFlags, MountAttrFlags, MountFlags, MountPropagationFlags, MoveMountFlags,
    OpenTreeFlags, UnmountFlags,
};
use rustix::process::{chdir, chroot, fchdir, pivot_root};

use super::identity::Identity;
use crate::sandbox::command::{MAX_COPIED_BYTES, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES};
use crate::sandbox::error::{Step, checked};
use crate::sandbox::layout::{Access, DEVICES, Layout};
use crate::sandbox::measure::space::SLACK_BYTES;

const SCRATCH_CEILING: u64 = MAX_COPIED_BYTES + MAX_SCRATCH_BYTES + SLACK_BYTES;
const SCRATCH_FILES_CEILING: u64 = 2 * MAX_SCRATCH_FILES;
/// The folders of scratch space, which share one file system. Programs start in the first.
const SCRATCH: [&str; 3] = ["/.scratch", "/tmp", "/dev/shm"];
const DEVICE_LINKS: [(&str, &str); 4] = [
    ("dev/fd", "/proc/self/fd"),
    ("dev/stdin", "/proc/self/fd/0"),
    ("dev/stdout", "/proc/self/fd/1"),
    ("dev/stderr", "/proc/self/fd/2"),
];
const WRITABLE: u64 = libc::MOUNT_ATTR_NOSUID | libc::MOUNT_ATTR_NODEV;
const READ_ONLY: u64 = WRITABLE | libc::MOUNT_ATTR_RDONLY;
const DEVICE: u64 = READ_ONLY & !libc::MOUNT_ATTR_NODEV;

pub struct Root {
    /// The mounts that only hold mount points, to be made read-only at the end.
    placeholders: Vec<OwnedFd>,
}

impl Root {
    /// Makes one mount of every kind, so that a host that refuses any of them does so during the probe.
    pub fn prepare() -> io::Result<Self> {
        mount::mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)
            .step("mount in a user namespace")?;
        let root = tmpfs(Path::new("/"), &[])?;
        fchdir(&root)?;

        fs::create_dir("proc")?;
        let flags = MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount::mount("proc", "proc", "proc", flags | proc_atime_flags()?, None).step("mount a new /proc")?;

        fs::create_dir("dev")?;
        for device in DEVICES.map(Path::new) {
            bind(device, inside(device), DEVICE)?;
        }
        for (link, target) in DEVICE_LINKS {
            symlink(target, link)?;
        }

        let store = inside(Path::new(SCRATCH[0]));
        fs::create_dir(store)?;
        tmpfs(store, &[("size", SCRATCH_CEILING), ("nr_inodes", SCRATCH_FILES_CEILING)])?;
        Ok(Self { placeholders: vec![root] })
    }

    /// Divides scratch space among its folders.
    pub fn add_scratch(&self, identity: Identity) -> io::Result<()> {
        let store = inside(Path::new(SCRATCH[0]));
        // In reverse, since the mount of the first hides the other parts.
        for (index, folder) in SCRATCH.into_iter().enumerate().rev() {
            let part = store.join(index.to_string());
            fs::create_dir(&part)?;
            identity.chown_tree(&part);
            bind(&part, inside(Path::new(folder)), WRITABLE)?;
        }
        Ok(())
    }

    /// Mounts the layout and pivots into the new root. Returns the folders of scratch space.
    pub fn enter(mut self, layout: &Layout) -> io::Result<Vec<&'static Path>> {
        for (path, access) in layout.places() {
            let target = inside(path);
            self.create_parents(path)?;
            match access {
                Access::Readable => bind(path, target, READ_ONLY)?,
                Access::Writable => bind(path, target, WRITABLE)?,
                Access::Hidden if path.is_dir() => self.placeholders.push(tmpfs(target, &[])?),
                // Hides a file under `/dev/null` on a `nodev` mount, which not even a capability can open.
                Access::Hidden => bind(Path::new(DEVICES[0]), target, READ_ONLY)?,
            }
        }
        for folder in layout.listable() {
            self.create_parents(&folder.join("any"))?;
        }
        for (link, target) in layout.links() {
            self.create_parents(link)?;
            if !inside(link).is_symlink() {
                symlink(target, inside(link)).step(format_args!("copy the link {}", link.display()))?;
            }
        }
        for placeholder in &self.placeholders {
            restrict(placeholder, READ_ONLY, 0).step("make the root read-only")?;
        }
        match pivot_root(".", ".") {
            // A host that runs from its initial RAM disk cannot pivot. No program can undo the chroot.
            Err(Errno::INVAL) => chroot("."),
            pivoted => pivoted.and_then(|()| mount::unmount(".", UnmountFlags::DETACH)),
        }
        .step("enter the new root")?;
        chdir("/")?;
        let not_covered = |folder: &&Path| layout.access_to(folder) == Access::Hidden;
        Ok(SCRATCH.into_iter().map(Path::new).filter(not_covered).collect())
    }

    /// Makes the folders that lead to `path`. In scratch space they get a mount that programs cannot change.
    fn create_parents(&mut self, path: &Path) -> io::Result<()> {
        let in_scratch =
            |folder: &&Path| folder.parent().is_some_and(|up| SCRATCH.map(Path::new).contains(&up));
        let folder = path.parent().unwrap_or(path);
        if let Some(top) = folder.ancestors().find(in_scratch).map(inside).filter(|top| !top.exists()) {
            fs::create_dir(top)?;
            self.placeholders.push(tmpfs(top, &[])?);
        }
        fs::create_dir_all(inside(folder))
            .step(format_args!("create the parent folders of {}", path.display()))
    }
}

/// The host's atime flags for `/proc`. A user namespace may mount it only with the same ones.
fn proc_atime_flags() -> io::Result<MountFlags> {
    // `ST_RELATIME`, which unlike the other two differs from the flag for mounting.
    const RELATIVE: u64 = 0x1000;
    let host = statvfs("/proc").step("read /proc")?.f_flag.bits();
    let mut flags = MountFlags::empty();
    flags.set(MountFlags::NOATIME, host & libc::ST_NOATIME != 0);
    flags.set(MountFlags::NODIRATIME, host & libc::ST_NODIRATIME != 0);
    flags.set(MountFlags::STRICTATIME, host & (libc::ST_NOATIME | RELATIVE) == 0);
    Ok(flags)
}

fn inside(path: &Path) -> &Path {
    path.strip_prefix("/").unwrap_or(path)
}

fn tmpfs(target: &Path, options: &[(&str, u64)]) -> io::Result<OwnedFd> {
    let attempt = || {
        let context = mount::fsopen("tmpfs", FsOpenFlags::FSOPEN_CLOEXEC)?;
        mount::fsconfig_set_string(&context, "mode", "755")?;
        for (name, value) in options {
            mount::fsconfig_set_string(&context, *name, value.to_string())?;
        }
        mount::fsconfig_create(&context)?;
        let attributes = MountAttrFlags::MOUNT_ATTR_NOSUID | MountAttrFlags::MOUNT_ATTR_NODEV;
        let mounted = mount::fsmount(&context, FsMountFlags::FSMOUNT_CLOEXEC, attributes)?;
        attach(&mounted, target).map(|()| mounted)
    };
    attempt().step("mount a tmpfs")
}

/// Bind-mounts `source` at `target`, which is created if it is missing.
fn bind(source: &Path, target: &Path, attributes: u64) -> io::Result<()> {
    let attempt = || -> io::Result<()> {
        let flags = OpenTreeFlags::OPEN_TREE_CLONE | OpenTreeFlags::OPEN_TREE_CLOEXEC;
        let tree = mount::open_tree(CWD, source, flags | OpenTreeFlags::AT_RECURSIVE)?;
        restrict(&tree, attributes, libc::AT_RECURSIVE)?;
        let made = match FileType::from_raw_mode(fstat(&tree)?.st_mode) {
            FileType::Directory => fs::create_dir(target),
            _ => File::create_new(target).map(drop),
        };
        match made {
            Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
            _ => Ok(attach(&tree, target)?),
        }
    };
    attempt().step(format_args!("mount {}", source.display()))
}

fn attach(tree: &OwnedFd, target: &Path) -> Result<(), Errno> {
    mount::move_mount(tree, "", CWD, target, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)
}

fn restrict(tree: impl AsFd, attributes: u64, flags: libc::c_int) -> io::Result<()> {
    let change = libc::mount_attr { attr_set: attributes, attr_clr: 0, propagation: 0, userns_fd: 0 };
    let (tree, flags) = (tree.as_fd().as_raw_fd(), flags | libc::AT_EMPTY_PATH);
    // SAFETY: the path is a C string, and the size is that of the structure, which is only read.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            tree,
            c"".as_ptr(),
            flags,
            &raw const change,
            size_of_val(&change),
        )
    };
    checked(result).map(drop)
}
