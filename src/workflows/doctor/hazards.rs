//! Finds host settings that make times vary or verdicts unfair, by reading `/proc` and `/sys`.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::units::{self, GIB, KIB, MIB};
use crate::sandbox;

const CPUS: &str = "sys/devices/system/cpu";
/// A program's default memory limit, with room for a compiler to share it.
const MEMORY_FOR_A_CORE: u64 = 768 * MIB;

#[derive(Debug, Serialize)]
pub struct Hazard {
    pub name: &'static str,
    pub found: String,
    pub remedy: &'static str,
}

pub fn find() -> Vec<Hazard> {
    let host = Host { root: "/".into(), cores: num_cpus::get_physical().min(num_cpus::get()) };
    host.hazards().into_iter().chain(stack()).chain(debug_build()).collect()
}

fn stack() -> Option<Hazard> {
    sandbox::stack_ceiling().filter(|&bytes| bytes < GIB).map(|bytes| Hazard {
        name: "stack limit",
        found: format!(
            "a hard limit keeps stacks under {}, so deep recursion crashes",
            units::show_size(bytes)
        ),
        remedy: "start the judge where `ulimit -Hs` says unlimited; see /etc/security/limits.conf",
    })
}

fn debug_build() -> Option<Hazard> {
    cfg!(debug_assertions).then(|| Hazard {
        name: "debug build",
        found: "this judge is built without optimisation, so it compares output slowly".to_owned(),
        remedy: "use `cargo install --path .` or `cargo build --release`",
    })
}

struct Host {
    /// The folder that holds `proc` and `sys`.
    root: PathBuf,
    cores: usize,
}

impl Host {
    fn hazards(&self) -> Vec<Hazard> {
        let checks = [
            (
                "frequency scaling",
                self.scaling(),
                "run `sudo cpupower frequency-set -g performance`, or choose the performance power mode",
            ),
            (
                "turbo",
                self.turbo(),
                "write 1 to /sys/devices/system/cpu/intel_pstate/no_turbo, or 0 to /sys/devices/system/cpu/cpufreq/boost",
            ),
            (
                "SMT",
                self.smt(),
                "keep -j at its default, or write `off` to /sys/devices/system/cpu/smt/control",
            ),
            ("unequal cores", self.unequal_cores(), "keep to one kind, as in `taskset -c 0-3 judge ...`"),
            ("battery", self.battery(), "plug the machine in"),
            ("load", self.load(), "close other programs, or judge with a lower -j"),
            ("swap", self.swap(), "run `sudo swapoff -a` while judging, or leave enough memory free"),
            ("memory", self.memory(), "close other programs, or judge with a lower -j"),
            (
                "huge pages",
                self.huge_pages(),
                "write `madvise` to /sys/kernel/mm/transparent_hugepage/enabled",
            ),
            (
                "virtual machine",
                self.virtual_machine(),
                "leave a wide margin around time limits, or judge on real hardware",
            ),
            (
                "CPU quota",
                self.quota(),
                "keep -j below the quota, or give whole cores, as Docker's --cpuset-cpus does",
            ),
        ];
        checks
            .into_iter()
            .filter_map(|(name, found, remedy)| Some(Hazard { name, found: found?, remedy }))
            .collect()
    }

    fn scaling(&self) -> Option<String> {
        let governor = self
            .read_each(CPUS, "cpufreq/scaling_governor")
            .into_iter()
            .find(|text| text != "performance")?;
        Some(format!("the `{governor}` governor changes the processor's speed with its load"))
    }

    fn turbo(&self) -> Option<String> {
        let is = |name, value| self.read(Path::new(CPUS).join(name)).is_some_and(|text| text == value);
        (is("intel_pstate/no_turbo", "0") || is("cpufreq/boost", "1"))
            .then(|| "a core runs faster while it is cool and the others rest".to_owned())
    }

    fn smt(&self) -> Option<String> {
        (self.read(Path::new(CPUS).join("smt/active"))? == "1")
            .then(|| "two threads share each core, and slow each other".to_owned())
    }

    fn unequal_cores(&self) -> Option<String> {
        let capacities = self.read_each(CPUS, "cpu_capacity");
        let has_small_cores = self.read("sys/devices/cpu_atom/cpus").is_some_and(|cores| !cores.is_empty());
        (has_small_cores || capacities.iter().any(|text| *text != capacities[0]))
            .then(|| "some cores are slower than others, so a time depends on where it was taken".to_owned())
    }

    fn battery(&self) -> Option<String> {
        // Skip the batteries of devices, such as a wireless mouse.
        let is_draining =
            |state: &String| state.contains("STATUS=Discharging") && !state.contains("SCOPE=Device");
        let supplies = self.read_each("sys/class/power_supply", "uevent");
        supplies
            .iter()
            .any(is_draining)
            .then(|| "on battery, the processor may slow down to save power".to_owned())
    }

    fn load(&self) -> Option<String> {
        let load: f64 = self.read("proc/loadavg")?.split_whitespace().next()?.parse().ok()?;
        (load > (self.cores as f64 / 4.0).max(0.75))
            .then(|| format!("other work kept {load:.1} of {} cores busy in the last minute", self.cores))
    }

    fn swap(&self) -> Option<String> {
        let size = self.meminfo_bytes("SwapTotal:").filter(|&size| size > 0)?;
        Some(format!(
            "{} of swap is on, and a program that is swapped out runs slowly",
            units::show_size(size)
        ))
    }

    fn memory(&self) -> Option<String> {
        let free = self
            .meminfo_bytes("MemAvailable:")
            .filter(|&free| free < self.cores as u64 * MEMORY_FOR_A_CORE)?;
        Some(format!(
            "{} is free, which is little for {} programs at once",
            units::show_size(free),
            self.cores
        ))
    }

    fn huge_pages(&self) -> Option<String> {
        self.read("sys/kernel/mm/transparent_hugepage/enabled")?.contains("[always]").then(|| {
            "programs get huge pages when some are free, which changes their time and memory".to_owned()
        })
    }

    fn virtual_machine(&self) -> Option<String> {
        let is_flagged = self
            .read("proc/cpuinfo")
            .is_some_and(|text| text.split_whitespace().any(|flag| flag == "hypervisor"));
        (is_flagged || self.read("sys/hypervisor/type").is_some())
            .then(|| "other guests may share this processor and its caches".to_owned())
    }

    /// The lowest CPU quota of this process's cgroup and its ancestors, in cgroup v1 or v2.
    fn quota(&self) -> Option<String> {
        let cores_in = |folder: &Path| {
            let first = || {
                Some(format!(
                    "{} {}",
                    self.read(folder.join("cpu.cfs_quota_us"))?,
                    self.read(folder.join("cpu.cfs_period_us"))?
                ))
            };
            let text = self.read(folder.join("cpu.max")).or_else(first)?;
            let (quota, period) = text.split_once(' ')?;
            Some(quota.parse::<f64>().ok()? / period.parse::<f64>().ok()?).filter(|&cores| cores > 0.0)
        };
        let quota_of = |line: &str| {
            let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
            let top = Path::new("sys/fs/cgroup").join(controllers);
            let groups = Path::new(group).ancestors().filter_map(|group| cores_in(&top.join(group)));
            groups.min_by(f64::total_cmp)
        };
        let cores = self.read("proc/self/cgroup")?.lines().filter_map(quota_of).min_by(f64::total_cmp)?;
        Some(format!(
            "the judge and its programs are paused whenever together they use more than {cores:.1} cores"
        ))
    }

    fn meminfo_bytes(&self, name: &str) -> Option<u64> {
        let figures = self.read("proc/meminfo")?;
        let kib = figures.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?;
        Some(kib.parse::<u64>().ok()? * KIB)
    }

    /// The text of one file in each subfolder that has it.
    fn read_each(&self, folder: &str, file: &str) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries.filter_map(|entry| self.read(entry.path().join(file))).collect()
    }

    fn read(&self, path: impl AsRef<Path>) -> Option<String> {
        Some(fs::read_to_string(self.root.join(path)).ok()?.trim().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A hazard, a file, what it holds on a quiet host, and what it holds when there is that hazard.
    const READINGS: [(&str, &str, &str, &str); 15] = [
        (
            "frequency scaling",
            "sys/devices/system/cpu/cpu1/cpufreq/scaling_governor",
            "performance",
            "powersave",
        ),
        ("turbo", "sys/devices/system/cpu/intel_pstate/no_turbo", "1", "0"),
        ("turbo", "sys/devices/system/cpu/cpufreq/boost", "0", "1"),
        ("SMT", "sys/devices/system/cpu/smt/active", "0", "1"),
        ("unequal cores", "sys/devices/system/cpu/cpu0/cpu_capacity", "1024", "446"),
        ("unequal cores", "sys/devices/system/cpu/cpu1/cpu_capacity", "1024", "446"),
        (
            "battery",
            "sys/class/power_supply/BAT0/uevent",
            "POWER_SUPPLY_STATUS=Discharging\nPOWER_SUPPLY_SCOPE=Device",
            "POWER_SUPPLY_STATUS=Discharging",
        ),
        ("load", "proc/loadavg", "0.20 3.00 3.00 1/149 14939", "3.10 0.00 0.00 1/149 14939"),
        ("swap", "proc/meminfo", "SwapTotal:  0 kB", "SwapTotal:  2097148 kB"),
        ("memory", "proc/meminfo", "MemAvailable:  16000000 kB", "MemAvailable:  1000000 kB"),
        (
            "huge pages",
            "sys/kernel/mm/transparent_hugepage/enabled",
            "always [madvise] never",
            "[always] madvise never",
        ),
        ("virtual machine", "proc/cpuinfo", "flags : fpu sse2", "flags : fpu hypervisor sse2"),
        ("CPU quota", "sys/fs/cgroup/jobs/cpu.max", "max 100000", "150000 100000"),
        ("CPU quota", "sys/fs/cgroup/jobs/one/cpu.max", "max 100000", "150000 100000"),
        ("CPU quota", "sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1", "50000"),
    ];

    #[test]
    fn each_hazard_is_found_by_its_own_reading_alone() {
        let folder = tempfile::tempdir().unwrap();
        let host = Host { root: folder.path().into(), cores: 4 };
        let write = |name: &str, text: &str| {
            fs::create_dir_all(host.root.join(name).parent().unwrap()).unwrap();
            fs::write(host.root.join(name), format!("{text}\n")).unwrap();
        };
        let found = || host.hazards().iter().map(|hazard| hazard.name).collect::<Vec<_>>();
        write("proc/self/cgroup", "1:cpu,cpuacct:/docker/1\n0::/jobs/one");
        write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
        READINGS.iter().for_each(|(_, file, quiet, _)| write(file, quiet));
        for (name, file, quiet, hazardous) in READINGS {
            write(file, hazardous);
            assert_eq!(found(), [name], "{file}");
            write(file, quiet);
            assert_eq!(found(), [""; 0], "{file}");
        }
    }
}
