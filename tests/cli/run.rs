use serde_json::Value;

use crate::sandbox::Sandbox;

const SMALL: &str =
    "run --games 120 --soft-nodes 20 --reuse 4 --batch 512 --width 32 --pairs 8 --match-nodes 60 --threads 2";

fn state(sandbox: &Sandbox, out: &str) -> Value {
    serde_json::from_slice(&sandbox.read(&format!("{out}/run.json"))).unwrap()
}

#[test]
fn run_leaves_weights_that_play_and_promotes_all_but_clear_losers() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{SMALL} --generations 4 --out r"));
    assert_eq!((&summary["generations"], &summary["finished"]), (&4.into(), &true.into()));
    sandbox.run("arena r/best.safetensors r/linear.toml --nodes 50 --pairs 1");
    sandbox.run("export r --out app");
    let weights = |name| loa_eval::Weights::load(&sandbox.path(name)).unwrap();
    assert!(weights("app/weights.safetensors") == weights("r/best.safetensors"));
    assert_eq!(sandbox.json("inspect r/games/004")["games"], 120);

    let state = state(&sandbox, "r");
    assert_eq!(state["generations"][0]["player"], "classic,depth=2");
    for (model, file, extension) in [("net", "best.safetensors", "safetensors"), ("linear", "linear.toml", "toml")] {
        let mut best = None;
        for candidate in state["candidates"].as_array().unwrap().iter().filter(|candidate| candidate["model"] == model)
        {
            let name = format!("{model}-{}", candidate["generation"]);
            let wins = best.as_ref().is_none_or(|best| {
                let gate = sandbox.json(&format!("elo r/matches/{name}_{best}"));
                gate["elo_high"].as_f64().is_none_or(|highest| highest >= 0.0)
            });
            assert_eq!(candidate["promoted"], wins, "{name}");
            best = if wins { Some(name) } else { best };
        }
        assert_eq!(
            sandbox.read(&format!("r/{file}")),
            sandbox.read(&format!("r/weights/{}.{extension}", best.unwrap()))
        );
    }
    let report = String::from_utf8(sandbox.read("r/report.html")).unwrap();
    assert!(report.matches("<svg").count() == 4 && report.contains("distance_us") && !report.contains(" src="));
}

#[test]
fn two_small_generations_from_nothing_beat_the_classic_player() {
    let summary = Sandbox::new().json("run --games 3000 --generations 2 --reuse 4 --pairs 60");
    for model in ["linear", "net"] {
        assert!(summary[model]["elo_low"].as_f64().unwrap() > 0.0, "{summary}");
    }
}

#[test]
fn run_refuses_other_settings_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("mine/linear.toml", "precious");
    sandbox.refuses(&format!("{SMALL} --out mine"), 1, &["holds linear.toml but no run.json"]);
    sandbox.refuses("run --width 50", 2, &["multiple of 32"]);
    sandbox.refuses("run --init classic", 2, &["--init takes"]);

    sandbox.run(&format!("{SMALL} --generations 1 --out r"));
    sandbox.refuses(&format!("{SMALL} --out r --seed 2"), 1, &["seed = 1, not 2"]);
    sandbox.write("r/linear.toml", "[weights]\nquads_us = 7\n");
    sandbox.run(&format!("{SMALL} --generations 1 --out r"));
    let files = std::fs::read_dir(sandbox.path("r")).unwrap().map(|entry| entry.unwrap().path());
    assert_eq!(
        files.filter(|path| std::fs::read(path).is_ok_and(|bytes| bytes.ends_with(b"quads_us = 7\n"))).count(),
        1
    );
}

#[test]
fn generations_grow_unless_their_size_is_given() {
    let sandbox = Sandbox::new();
    sandbox.run("run --generations 2 --max-plies 20 --soft-nodes 1 --reuse 1 --width 32 --out r");
    let state = state(&sandbox, "r");
    assert_eq!([0, 1].map(|index| state["generations"][index]["games"].as_u64()), [Some(2000), Some(4000)]);
    assert_eq!(sandbox.json("elo r/matches/net-2_net-1")["games"], 60);
    let times: Vec<_> = state["candidates"].as_array().unwrap().iter().map(|one| one["cpu_seconds"].as_f64()).collect();
    assert!(times[0] > Some(0.0) && times.is_sorted(), "{times:?}");
}

#[test]
fn the_net_doubles_its_width_once_and_keeps_it() {
    let sandbox = Sandbox::new();
    sandbox.run("run --games 40 --reuse 1 --inputs windows --pairs 1 --widen-at 2 --generations 3 --out r");
    let width = |generation: u32| {
        let weights = loa_eval::Weights::load(&sandbox.path(&format!("r/weights/net-{generation}.safetensors")));
        weights.unwrap().net().unwrap().architecture().width
    };
    assert_eq!([1, 2, 3].map(width), [128, 256, 256]);
}

#[test]
fn given_weights_play_the_first_generation() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL} --init linear --generations 1 --out r"));
    assert_eq!(state(&sandbox, "r")["generations"][0]["player"], "linear-0");
}

#[test]
fn shipped_recipes_load_and_the_default_one_is_the_defaults() {
    let sandbox = Sandbox::new();
    sandbox.write("default.toml", include_str!("../../configs/default.toml"));
    sandbox.write("cluster.toml", include_str!("../../configs/cluster.toml"));
    for (config, out) in [("", "none"), ("cluster.toml", "cluster"), ("default.toml", "default")] {
        assert_eq!(sandbox.json(&format!("run {config} --out {out} --minutes 1e-9"))["finished"], false);
    }
    assert_eq!(state(&sandbox, "default")["identity"], state(&sandbox, "none")["identity"]);
}

#[test]
fn shipped_distance_weights_are_the_classic_distance() {
    let loaded = loa_eval::Linear::from_toml(include_str!("../../configs/classic-distance.toml")).unwrap();
    assert_eq!(loaded.weights(), loa_eval::Linear::classic_distance().weights());
}

#[test]
fn a_slurm_section_or_flag_needs_slurm_and_changes_no_identity() {
    let sandbox = Sandbox::new();
    sandbox.write("empty.toml", "[Slurm]");
    for more in ["empty.toml", "--slurm-tasks 2"] {
        let output = sandbox.command(&format!("{SMALL} {more} --out r")).env("PATH", "").output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot run squeue"), "{more}: {output:?}");
    }
    sandbox.run(&format!("{SMALL} --generations 1 --out r"));
    sandbox.write("typo.toml", "seed = 3\n[slurm]\ntask = 4");
    sandbox.refuses("run typo.toml", 2, &["line 2", "the nearest is `tasks`, under [slurm]"]);
    sandbox.write("joined.toml", "[slurm]\ntime = 01:30:00\nargs = '--account=games --mem=1G'");
    sandbox.refuses("run joined.toml", 2, &["slurm-args", "an item of its own"]);
}
