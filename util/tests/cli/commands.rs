use std::fs;
use std::io::BufReader;
use std::os::unix::fs::PermissionsExt;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{EACH_KIND, fails_saying, muniverse, succeeds};

fn json_lines(arguments: &str) -> Vec<Value> {
    succeeds(&mut muniverse(arguments)).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn list_shows_every_environment() {
    let listed: Vec<Value> = serde_json::from_str(&succeeds(&mut muniverse("list --json"))).unwrap();
    assert_eq!(listed.len(), muniverse::env_specs().len());
    let variant = listed.iter().find(|entry| entry["name"] == "ProbeCanvasShort-v0").unwrap();
    assert_eq!(
        json!([variant["variant_of"], variant["source"], variant["license"]]),
        json!(["ProbeCanvas-v0", "built in", "BSD-2-Clause"])
    );
    let table = succeeds(&mut muniverse("list"));
    assert!(listed.iter().all(|entry| table.contains(entry["name"].as_str().unwrap())));
    let row = table.lines().find(|row| row.starts_with("TerminalSnake-v0")).unwrap();
    assert!(row.contains("AGPL-3.0-only") && row.contains("Hypersocial"), "{row}");
    // A later version is neither another game nor a variant.
    let firsts: Vec<_> = listed.iter().filter(|entry| entry["name"].as_str().unwrap().ends_with("-v0")).collect();
    let variants = firsts.iter().filter(|entry| entry["variant_of"].is_string()).count();
    assert!(table.contains(&format!("games: {}, variants: {variants}", firsts.len() - variants)), "{table}");
}

#[test]
fn list_narrows_by_words_and_genre() {
    let table = succeeds(&mut muniverse("list --genre Runner terminal"));
    assert!(table.contains("TerminalRunner-v0") && table.contains("games: 1,"), "{table}");
    fails_saying(&mut muniverse("list --genre shooters"), &["no game has the genre", "shooter, "]);
}

#[test]
fn a_seed_gives_one_digest_in_any_process_sleeping_or_not_and_another_seed_does_not() {
    for name in EACH_KIND {
        let run = |flags| json_lines(&format!("run {name} --json --steps 30 {flags}"));
        let (both, sleepy) = (run("--seed 4 --episodes 2"), run("--seed 5 --sleep 0.02"));
        assert_eq!(both[1], sleepy[0]);
        assert_ne!(both[0]["digest"], both[1]["digest"], "{name}");
    }
}

#[test]
fn run_reports_how_the_episode_ended() {
    let mut line = json_lines(r#"run ProbeDom-v0 --json --seed 1 --agent noop --options {"seconds":0.99}"#).remove(0);
    assert_eq!(line["digest"].take().as_str().unwrap().len(), 32);
    assert!(line["reward"].take().as_f64().unwrap() > 0.0);
    assert_eq!(
        line,
        json!({ "game": "ProbeDom-v0", "seed": 1, "steps": 15, "reward": null, "done": true, "truncated": true, "digest": null })
    );
    let summary = succeeds(&mut muniverse("run ProbeGl-v0 --seed 1 --steps 3 --size 84x84 --grayscale"));
    assert!(summary.contains("in 3 steps (reached the limit)") && summary.contains("× real time"), "{summary}");
}

#[test]
fn a_gif_has_a_frame_an_observation_and_lasts_as_long_as_the_game() {
    let folder = TempDir::new().unwrap();
    succeeds(muniverse("run ProbeCanvas-v0 --steps 14 --size 40x60 --gif out.gif").current_dir(&folder));
    let file = BufReader::new(fs::File::open(folder.path().join("out.gif")).unwrap());
    let frames = GifDecoder::new(file).unwrap().into_frames().collect_frames().unwrap();
    let millis: u32 = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).sum();
    assert_eq!((frames.len(), frames[0].buffer().dimensions(), millis), (15, (40, 60), 1000));
    assert_ne!(frames[0].buffer(), frames[14].buffer());
}

#[test]
fn bench_reports_every_figure() {
    let figures = json_lines("bench ProbeCanvasShort-v0 --seconds 0.1 --json").remove(0);
    for name in ["steps_per_second", "page_limit", "reset_ms", "startup_ms", "memory_mb"] {
        assert!(figures[name].as_f64().unwrap() > 0.0, "{name}");
    }
}

#[test]
fn bench_counts_resets_and_processor_time_in_training() {
    let figures = json_lines("bench ProbeCanvasShort-v0 --train --envs 2 --draw-at-size --seconds 2 --json").remove(0);
    for name in ["steps_per_second", "steps_per_processor_second", "steps", "memory_mb"] {
        assert!(figures[name].as_f64().unwrap() > 0.0, "{name}");
    }
    assert!(figures["resets"].as_u64().unwrap() < figures["steps"].as_u64().unwrap());
}

#[test]
fn doctor_passes_here_and_says_what_is_missing_elsewhere() {
    assert!(succeeds(&mut muniverse("doctor")).contains("ProbeGl-v0 plays"));
    fails_saying(
        muniverse("doctor").env("PATH", "").env("MUNIVERSE_CHROME", "absent"),
        &["FAIL browser", "apt-get install npm"],
    );
}

#[test]
fn wrong_arguments_say_what_to_do() {
    fails_saying(&mut muniverse("run ProbeCanvs"), &["did you mean ProbeCanvas-v0", "muniverse list"]);
    fails_saying(&mut muniverse("run ProbeDom-v0 --options [1]"), &["expected a JSON object"]);
    fails_saying(&mut muniverse("run ProbeDom-v0 --size 84"), &["such as 84x84"]);
    fails_saying(&mut muniverse("run ProbeDom-v0 --gif /absent/out.gif"), &["cannot write /absent/out.gif"]);
    fails_saying(&mut muniverse("list --games-dir /absent"), &["/absent: cannot read this games folder"]);
}

#[test]
fn a_missing_or_broken_browser_says_what_to_do() {
    let run = || muniverse("run ProbeDom-v0");
    fails_saying(
        run().env("MUNIVERSE_CHROME", "/absent/chrome"),
        &["MUNIVERSE_CHROME is \"/absent/chrome\"", "unset it"],
    );

    let folder = TempDir::new().unwrap();
    let broken = folder.path().join("chrome");
    fs::write(&broken, "#!/bin/sh\necho 'libnss3.so is missing' >&2\n").unwrap();
    fs::set_permissions(&broken, fs::Permissions::from_mode(0o755)).unwrap();
    fails_saying(
        run().env("MUNIVERSE_CHROME", &broken),
        &["did not start", "libnss3.so is missing", "muniverse doctor"],
    );
}

#[test]
fn a_gpu_without_a_driver_is_an_error() {
    let mut run = muniverse("run ProbeGl-v0 --gpu --steps 1");
    fails_saying(run.env("__EGL_VENDOR_LIBRARY_FILENAMES", "/absent"), &["found no driver for a GPU"]);
}

#[test]
fn a_short_soak_recovers_from_every_kill_and_leaks_no_process_or_descriptor() {
    let report = json_lines("soak --steps 3000 --resets 100 --kills 10 --json").remove(0);
    let number = |path: &str| report.pointer(path).unwrap().as_u64().unwrap();
    assert!(number("/renderer_kills") > 0 && number("/browser_kills") > 0 && number("/steps") >= 3000);
    assert_eq!([number("/renderer_kills") + number("/browser_kills"), number("/repeated_digests")], [10, 90]);
    // The last page may still be closing. One leak a reset would be 50 since the last kill.
    assert!(number("/at_end/processes") <= number("/after_warm_up/processes") + 2, "{report}");
    assert!(number("/at_end/descriptors") <= number("/after_warm_up/descriptors") + 45, "{report}");
    assert!(report["at_end"]["disk_mb"].as_f64().unwrap() > 15.0, "the fonts alone take that: {report}");
}

#[test]
fn slots_in_shared_renderers_outlive_them_in_a_short_soak() {
    let report = json_lines("soak --envs 3 --steps 2400 --resets 40 --kills 6 --json").remove(0);
    let number = |path: &str| report.pointer(path).unwrap().as_u64().unwrap();
    assert!(number("/renderer_kills") > 0 && number("/browser_kills") > 0, "{report}");
    assert_eq!(number("/repeated_digests"), 30);
    assert!(number("/at_end/processes") <= number("/after_warm_up/processes") + 2, "{report}");
}
