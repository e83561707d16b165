use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use super::*;
use crate::base::key;
use crate::base::units::MIB;

fn cache() -> (Cache, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Cache { folder: folder.path().join("builds") }, folder)
}

/// An entry of 1 MiB. `made` counts the times that one had to be made.
fn get(cache: &Cache, name: &str, made: &AtomicUsize) -> Entry {
    let entry = cache.entry(&key::of("test", name)).unwrap();
    let make = || {
        made.fetch_add(1, SeqCst);
        fs::create_dir(entry.work())?;
        File::create(entry.work().join("main"))?.set_len(MIB).map(|()| name.to_owned())
    };
    assert_eq!(entry.get_or_make(|| false, make).unwrap(), name);
    entry
}

#[test]
fn the_least_recently_used_go_first_but_never_one_in_use() {
    let (cache, _folder) = cache();
    let add = |name, used| {
        let entry = get(&cache, name, &0.into());
        entry._lease.0.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(used)).unwrap();
        cache.trim(4 * MIB + MIB / 2);
        entry
    };
    let _in_use = add("oldest", 1);
    for (name, used) in [("b", 3), ("a", 2), ("c", 4), ("d", 5)] {
        add(name, used);
    }
    let has = |name: &str| cache.entry(&key::of("test", name)).unwrap().record::<String>().is_some();
    assert_eq!(["oldest", "a", "b", "c", "d"].map(has), [true, false, false, true, true]);
}

#[test]
fn what_a_killed_or_failed_maker_left_does_not_count_and_is_removed() {
    let (cache, _folder) = cache();
    let entry = cache.entry(&key::of("test", "killed")).unwrap();
    let work = entry.work();
    let failing = || fs::create_dir(&work).and(Err::<(), _>(io::Error::other("failed")));
    assert!(entry.get_or_make(|| false, failing).is_err() && !work.exists());

    fs::create_dir_all(work.join("locked/inner")).unwrap();
    fs::set_permissions(work.join("locked"), Permissions::from_mode(0o000)).unwrap();
    assert!(entry.record::<()>().is_none());
    drop(entry);
    // A damaged tally only forces a sweep.
    fs::write(cache.folder.join("tally"), b"\xff\xfe").unwrap();
    cache.trim(100 * MIB);
    assert!(!work.exists());
}

#[test]
fn an_entry_is_made_once_and_again_when_damaged() {
    let ((cache, _folder), made) = (cache(), AtomicUsize::new(0));
    std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(|| get(&cache, "same", &made))));
    assert_eq!(made.load(SeqCst), 1);
    let damages: [fn(&Path) -> io::Result<()>; 4] = [
        |main| fs::remove_file(main),
        |main| File::options().write(true).open(main)?.write_all(b"x"),
        |main| fs::set_permissions(main, Permissions::from_mode(0o200)),
        |main| fs::write(main.parent().unwrap().with_file_name("done"), "[[], \"other\"]"),
    ];
    for (count, damage) in damages.into_iter().enumerate() {
        damage(&get(&cache, "same", &made).work().join("main")).unwrap();
        get(&cache, "same", &made);
        assert_eq!(made.load(SeqCst), count + 2);
    }
}

#[test]
fn a_single_file_is_handed_out_only_while_it_is_intact() {
    let (cache, _folder) = cache();
    let (entry, key) = (cache.entry(&key::of("test", "files")).unwrap(), key::of("test", 1));
    assert_eq!(entry.file(&key, crate::base::key::of_file), None);
    let path = entry.add_file(&key, &b"42"[..]).unwrap();
    assert_eq!(fs::read(entry.file(&key, crate::base::key::of_file).unwrap()).unwrap(), b"42");
    fs::write(path, "43").unwrap();
    assert_eq!(entry.file(&key, crate::base::key::of_file), None);
}
