use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use muniverse::{Obs, RecordedStep, Recording};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::system::{announce_skip, eventually, original_recording, output};
use crate::{EACH_KIND, fails_saying, muniverse, succeeds};

/// A folder to run commands in, with one recording at `rec`.
struct Place(TempDir);

impl Place {
    fn recording(arguments: &str) -> Self {
        let place = Self(TempDir::new().unwrap());
        place.record(arguments);
        place
    }

    fn record(&self, arguments: &str) {
        succeeds(&mut self.run(&format!("run {arguments} --seed 3 --record out")));
        fs::rename(self.only_recording_in("out").unwrap(), self.path("rec")).unwrap();
    }

    fn run(&self, arguments: &str) -> Command {
        let mut command = muniverse(arguments);
        command.current_dir(&self.0);
        command
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn only_recording_in(&self, folder: &str) -> Option<PathBuf> {
        Some(fs::read_dir(self.path(folder)).ok()?.next()?.unwrap().path())
    }

    fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(from), "{text}");
        fs::write(self.path(file), text.replacen(from, to, 1)).unwrap();
    }

    fn frame(&self, file: &str) -> Obs {
        Obs::from_png(&fs::read(self.path(file)).unwrap()).unwrap()
    }
}

/// Each frame's length in milliseconds, and the size.
fn gif(path: &Path) -> (Vec<u32>, (u32, u32)) {
    let frames =
        GifDecoder::new(BufReader::new(fs::File::open(path).unwrap())).unwrap().into_frames().collect_frames().unwrap();
    (frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect(), frames[0].buffer().dimensions())
}

fn mp4(path: &Path) -> String {
    let entries = "stream=width,height,duration,nb_frames";
    output("ffprobe", &["-v", "error", "-show_entries", entries, "-of", "csv=p=0", path.to_str().unwrap()])
}

#[test]
fn a_recording_of_each_kind_of_game_replays_in_another_process() {
    for name in EACH_KIND {
        let place = Place::recording(&format!("{name} --steps 20 --cursor"));
        let steps = Recording::open(place.path("rec")).unwrap().num_steps();
        let said = succeeds(&mut place.run("replay rec"));
        assert_eq!(said.trim(), format!("all {steps} steps and {} frames match", steps + 1), "{name}");
    }
}

#[test]
fn info_describes_a_recording_and_finds_a_damaged_frame() {
    let place = Place::recording(r#"ProbeDom-v0 --size 40x60 --options {"seconds":0.99}"#);
    let info: Value = serde_json::from_str(&succeeds(&mut place.run("info rec --json"))).unwrap();
    let facts = ["game", "seed", "steps", "frames", "seconds", "truncated", "size", "options"].map(|name| &info[name]);
    assert_eq!(json!(facts), json!(["ProbeDom-v0", 3, 15, 16, 1.0, true, [40, 60], { "seconds": 0.99 }]));
    fs::write(place.path("rec/frames/4.png"), "").unwrap();
    for command in ["info rec", "replay rec", "export rec out.gif"] {
        fails_saying(&mut place.run(command), &["frames/4.png is damaged", "can still be read"]);
    }
    assert!(!place.path("out.gif").exists());
    assert_eq!(succeeds(&mut place.run("info rec rec --quick")).matches("Chrome/").count(), 2);
    assert!(succeeds(&mut place.run("replay rec --salvage")).contains("15 steps and 16 frames match"));
    assert!(succeeds(&mut place.run("export rec out.gif --salvage")).contains("15 frames, 1.07 s"));
    place.edit("rec/info.json", r#""Done":true"#, "");
    fails_saying(&mut place.run("info rec"), &["info.json is damaged", "first 14 steps", "--salvage"]);
    assert!(succeeds(&mut place.run("info rec --quick --salvage --json")).contains(r#""steps":14"#));
}

#[test]
fn replay_reports_a_changed_game_and_browser_then_the_first_step_that_differs() {
    let place = Place(TempDir::new().unwrap());
    fs::create_dir_all(place.path("games/own")).unwrap();
    fs::write(place.path("games/own/game.toml"), "name = 'Own-v0'\nwidth = 20\nheight = 10\nall_canvas = true")
        .unwrap();
    let page = "<body style='margin: 0'><canvas id=c width=20 height=10></canvas><script>
        setTimeout(() => c.getContext('2d').fillRect(3, 4, 1, 1), 250);
        muniverse = { init() {}, score: () => Math.floor(performance.now() / 150), done: () => false }</script>";
    fs::write(place.path("games/own/index.html"), page).unwrap();
    place.record("Own-v0 --games-dir games --steps 9");
    fails_saying(&mut place.run("replay rec"), &["no game named \"Own-v0\"", "--games-dir"]);
    let replay = || place.run("replay rec --games-dir games --diff-dir diff");
    assert_eq!(succeeds(&mut replay()).trim(), "all 9 steps and 10 frames match");

    place.edit("rec/info.json", "Chrome/", "Chrome/0.");
    place.edit("games/own/index.html", "3, 4, 1, 1", "3, 4, 2, 1");
    fails_saying(
        &mut replay(),
        &["note: the game's content hash", "note: the browser is", "step 4 differs: the frame"],
    );
    assert_eq!(place.frame("diff/step-4-recorded.png"), place.frame("rec/frames/4.png"));
    assert_eq!(place.frame("diff/step-4-replayed.png").image().get_pixel(4, 4).0, [0; 3]);
    let difference = place.frame("diff/step-4-difference.png");
    assert_eq!((0..200).filter(|&index| difference.pixels()[index] > 0).collect::<Vec<_>>(), [84]);

    place.edit("rec/info.json", r#""Reward":1.0"#, r#""Reward":5"#);
    fails_saying(&mut replay(), &["step 3 differs: the reward is 1, but 5 was recorded", "step-3-difference.png"]);
    fs::copy(place.path("rec/frames/9.png"), place.path("rec/frames/1.png")).unwrap();
    fails_saying(&mut replay(), &["step 1 differs", "frames/1.png has been altered"]);
    place.edit("games/own/index.html", "done: () => false", "done: () => performance.now() > 30 && absent");
    fails_saying(&mut replay(), &["step 1 failed", "absent is not defined"]);
}

#[test]
fn inputs_alone_replay_and_export_at_any_size() {
    let place = Place::recording("ProbeCanvas-v0 --steps 14 --inputs-only");
    assert!(succeeds(&mut place.run("replay rec --size 30x45 --record again")).contains("all 14 steps match"));
    let again = Recording::open(place.only_recording_in("again").unwrap()).unwrap();
    assert_eq!((again.num_obs(), again.read_obs(14).unwrap().height(), again.is_finished()), (15, 45, true));
    succeeds(&mut place.run("export rec out.gif --size 30x45"));
    let (lengths, size) = gif(&place.path("out.gif"));
    assert_eq!((lengths.len(), lengths.iter().sum(), size), (15, 1000, (30, 45)));
    succeeds(&mut place.run("export rec OUT.MP4 --size 31x45"));
    assert_eq!(mp4(&place.path("OUT.MP4")), "32,46,1.000000,15");
    fails_saying(&mut place.run("export rec out.avi"), &["must end in .gif or .mp4"]);
}

#[test]
fn an_export_is_timed_by_game_time() {
    let place = Place(TempDir::new().unwrap());
    let mut recording = Recording::create(place.path("rec")).unwrap();
    for (shade, lengths) in [(0, &[100][..]), (50, &[]), (100, &[500, 250]), (150, &[50])] {
        recording.write_obs(&Obs::from_pixels(2, 2, vec![shade; 4]).unwrap()).unwrap();
        for &millis in lengths {
            recording.write_step(RecordedStep::new(Duration::from_millis(millis), &[], 0.0, false)).unwrap();
        }
    }
    drop(recording);
    succeeds(&mut place.run("export rec out.gif"));
    assert_eq!(gif(&place.path("out.gif")).0, [100, 750, 100]);
    succeeds(&mut place.run("export rec out.mp4"));
    assert_eq!(mp4(&place.path("out.mp4")), "2,2,0.950000,19");
    fails_saying(place.run("export rec other.mp4").env("PATH", ""), &["apt-get install ffmpeg"]);
}

#[test]
fn an_export_that_is_cut_short_leaves_the_folder_as_it_was() {
    let place = Place::recording("ProbeCanvas-v0 --steps 1 --inputs-only");
    let journal = fs::read_to_string(place.path("rec/journal.jsonl")).unwrap();
    // Far more than it could draw while the test looks on.
    let steps = "{\"ns\":0}\n".repeat(100_000);
    fs::write(place.path("rec/journal.jsonl"), format!("{}\n{steps}", journal.lines().next().unwrap())).unwrap();
    fs::create_dir(place.path("films")).unwrap();
    fs::write(place.path("films/out.gif"), "earlier").unwrap();
    let mut export = place.run("export rec films/out.gif").stdout(Stdio::piped()).spawn().unwrap();
    // It says so once it has made room for the film.
    let note = BufReader::new(export.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(note.contains("unfinished"), "{note}");
    export.kill().unwrap();
    assert!(export.wait().unwrap().code().is_none());
    assert_eq!(fs::read_dir(place.path("films")).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(place.path("films/out.gif")).unwrap(), "earlier");
}

#[test]
fn the_original_s_recording_is_described_and_exported_but_not_replayed() {
    let Some(path) = original_recording() else { return };
    let place = Place(TempDir::new().unwrap());
    let info: Value = serde_json::from_str(&succeeds(place.run("info --json").arg(&path))).unwrap();
    assert_eq!(json!([info["steps"], info["frames"], info["reward"], info["seed"]]), json!([6, 7, 6.0, null]));
    succeeds(place.run("export").arg(&path).arg("out.gif"));
    assert_eq!(gif(&place.path("out.gif")), (vec![250; 7], (320, 480)));
    fails_saying(place.run("replay").arg(&path), &["has no seed"]);
}

#[test]
fn after_kill_9_a_recording_is_whole_up_to_its_last_step() {
    for mode in ["", "--inputs-only"] {
        let place = Place(TempDir::new().unwrap());
        let mut run =
            place.run(&format!("run ProbeCanvas-v0 --record out {mode}")).stdout(Stdio::null()).spawn().unwrap();
        let opened = || Recording::open(place.only_recording_in("out")?).ok();
        eventually("it has recorded some steps", || opened().is_some_and(|recording| recording.num_steps() >= 40));
        run.kill().and_then(|()| run.wait()).unwrap();
        let recording = opened().unwrap();
        assert!(!recording.is_finished() && recording.num_steps() >= 39);
        assert!(recording.is_inputs_only() || recording.num_obs() >= recording.num_steps());
        assert!(succeeds(place.run("replay").arg(recording.path())).contains("note: the recording is unfinished"));
    }
}

#[test]
fn a_full_disk_is_an_error_and_leaves_a_whole_recording() {
    if !Command::new("unshare").args(["--map-root-user", "--mount", "true"]).status().unwrap().success() {
        return announce_skip("without user namespaces");
    }
    for (mode, room) in [("", "200k"), ("--inputs-only", "8k")] {
        let place = Place(TempDir::new().unwrap());
        let script = format!(
            "mkdir small && mount -t tmpfs -o size={room} none small || exit 9
            \"$0\" run ProbeCanvas-v0 --record small {mode}; status=$?; cp -r small/* rec; exit $status"
        );
        let mut in_namespace = Command::new("unshare");
        in_namespace.args(["--map-root-user", "--mount", "sh", "-c", &script, env!("CARGO_BIN_EXE_muniverse")]);
        fails_saying(in_namespace.current_dir(&place.0), &["cannot write", "No space left"]);
        assert!(Recording::open(place.path("rec")).unwrap().num_steps() > 2);
        succeeds(&mut place.run("replay rec"));
    }
}

#[test]
fn bench_reports_what_recording_and_restoring_cost() {
    let said = succeeds(&mut muniverse("bench ProbeCanvasShort-v0 --recording --seconds 0.1 --write-steps 50 --json"));
    let figures: Value = serde_json::from_str(&said).unwrap();
    for path in ["/steps_per_second", "/inputs_only", "/with_frames", "/write_micros/1/1"] {
        assert!(figures.pointer(path).unwrap().as_f64().unwrap() > 0.0, "{path}");
    }
}
