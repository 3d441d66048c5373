//! Ordered delivery, whole files, locks and identities.

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use loa_jobs::{
    Context, Finish, Lock, WholeFile, check_identity, read_text, run_in_order, run_in_order_within, write_whole,
};
use serde_json::json;

fn squares(
    context: &Context,
    work: impl Fn(u64) -> Result<(), String> + Sync,
    enough: u64,
) -> (Result<Finish, String>, Vec<u64>) {
    let mut delivered = Vec::new();
    let deliver = |index, square| {
        delivered.push(square);
        Ok(if index == enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let finish = run_in_order(3..9000, context, || Ok(()), |(), i| work(i).map(|()| Some(i * i)), deliver);
    assert!(delivered.iter().zip(3..).all(|(&square, index)| square == index * index));
    (finish, delivered)
}

#[test]
fn results_arrive_in_order_behind_a_slow_item() {
    let slow_start = |index| {
        std::thread::sleep(std::time::Duration::from_millis(if index == 3 { 50 } else { 0 }));
        Ok(())
    };
    let (finish, delivered) = squares(&Context::silent(4), slow_start, u64::MAX);
    assert_eq!((finish, delivered.len()), (Ok(Finish::Complete), 8997));
}

#[test]
fn workers_wait_for_a_slow_receiver_and_get_no_further_ahead_than_their_lead() {
    let started = AtomicU64::new(0);
    let work = |(): &mut (), _| Ok::<_, ()>(Some(started.fetch_add(1, Relaxed)));
    let deliver = |index, _| {
        std::thread::sleep(std::time::Duration::from_millis(1));
        assert!(started.load(Relaxed) <= index + 3 * 2);
        Ok(ControlFlow::Continue(()))
    };
    assert_eq!(run_in_order_within(2, 0..50, &Context::silent(3), || Ok(()), work, deliver), Ok(Finish::Complete));
}

#[test]
fn nothing_is_delivered_after_the_receiver_has_enough() {
    let (finish, delivered) = squares(&Context::silent(3), |_| Ok(()), 12);
    assert_eq!((finish, delivered.len()), (Ok(Finish::Satisfied), 10));
}

#[test]
fn everything_before_a_failure_is_delivered() {
    let (finish, delivered) = squares(&Context::silent(3), |i| if i == 503 { Err("broke".into()) } else { Ok(()) }, 0);
    assert_eq!((finish, delivered.len()), (Err("broke".into()), 500));
}

#[test]
fn stop_leaves_an_unbroken_run() {
    let context = Context::silent(3);
    let work = |index| {
        (index == 100).then(|| context.stop.request());
        Ok(())
    };
    let (finish, delivered) = squares(&context, work, 0);
    assert_eq!(finish, Ok(Finish::Stopped));
    assert!(delivered.len() >= 98);
}

#[test]
#[should_panic = "a bug"]
fn panic_in_a_worker_is_no_hang() {
    let _ = squares(&Context::silent(3), |index| if index == 5 { panic!("a bug") } else { Ok(()) }, 0);
}

#[test]
fn abandoned_file_leaves_the_old_one_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    write_whole(&path, "old").unwrap();
    let mut file = WholeFile::create(&path).unwrap();
    file.write_all(b"new").unwrap();
    assert!(WholeFile::create(&path).unwrap_err().to_string().contains("another loa"));
    drop(file);
    assert_eq!(read_text(&path, 3).unwrap(), "old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn text_reads_with_any_byte_order_mark_up_to_its_limit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("text");
    for bytes in [&b"ab"[..], b"\xef\xbb\xbfab", b"\xff\xfea\0b\0"] {
        write_whole(&path, bytes).unwrap();
        assert_eq!(read_text(&path, 2).unwrap(), "ab");
        assert!(read_text(&path, 1).unwrap_err().to_string().contains("larger than the limit"));
    }
}

#[test]
fn folder_has_one_writer_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let lock = Lock::folder(folder.path()).unwrap();
    assert!(Lock::folder(folder.path()).is_err());
    drop(lock);
    assert!(Lock::folder(folder.path()).is_ok());
}

#[test]
fn changed_setting_is_named() {
    let saved = json!({"seed": 1, "players": [{"nodes": 400}]});
    assert_eq!(check_identity(&saved, &json!({"players": [{"nodes": 400}], "seed": 1, "new": null})), Ok(()));
    let changed = check_identity(&saved, &json!({"seed": 1, "players": [{"nodes": 500}]})).unwrap_err();
    assert_eq!((&*changed.setting, &*changed.saved, &*changed.wanted), ("players.1.nodes", "400", "500"));
}

#[test]
fn a_change_to_a_long_list_is_named_in_a_line() {
    let player = |name: &str| json!({"name": name, "notes": "x".repeat(5000)});
    let saved = json!({"players": [player("net"), player("linear")]});
    let wanted = json!({"players": [player("net"), player("linear"), player("classic")]});
    let message = check_identity(&saved, &wanted).unwrap_err().to_string();
    assert!(message.contains(r#"players = ["net", "linear"], not ["net", "linear", "classic"];"#), "{message}");
    assert!(check_identity(&json!({}), &json!({"judge": {"notes": "x".repeat(5000)}})).unwrap_err().wanted.len() < 200);
}

#[test]
fn a_player_with_no_signature_has_the_released_search() {
    let [unsigned, released, other_weights, edited] = [json!(null), json!("0.1-aa"), json!("0.1-bb"), json!("aa")]
        .map(|signature| json!({"player": {"search": signature}}));
    assert_eq!(check_identity(&unsigned, &released), Ok(()));
    assert_eq!(check_identity(&released, &unsigned), Ok(()));
    for (saved, wanted) in
        [(&unsigned, &edited), (&edited, &unsigned), (&released, &edited), (&released, &other_weights)]
    {
        assert!(check_identity(saved, wanted).unwrap_err().to_string().contains("searches differently"));
    }
}

#[test]
fn imports_are_compared_only_where_they_were_recorded() {
    let engine = |imports| json!({"player": {"imports": imports}});
    let wanted = engine(json!({"eval.js": "new"}));
    assert_eq!(check_identity(&engine(json!(null)), &wanted), Ok(()));
    for saved in [json!({}), json!({"eval.js": "old"})] {
        let message = check_identity(&engine(saved), &wanted).unwrap_err().to_string();
        assert!(message.contains("another version of eval.js, which player imports"), "{message}");
    }
}
