//! `run --agent baseline` and `ctf-eval`.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{fails_saying, muniverse, succeeds, text};

fn results(output: &str) -> Value {
    let mut results: Value = serde_json::from_str(output).unwrap();
    results.as_object_mut().unwrap().retain(|name, _| !name.contains("seconds"));
    results
}

#[test]
fn the_baseline_plays_or_says_why_it_gave_up() {
    let episode = results(&succeeds(&mut muniverse("run RingsAndPoles5-v0 --agent baseline --json")));
    assert_eq!(
        [&episode["steps"], &episode["reward"], &episode["truncated"]],
        [&json!(31), &json!(1.0), &json!(false)]
    );
    let mut hopeless = muniverse("run ButtonsAndDoors-v0 --agent baseline --policy NEAREST_TO_TARGET --options");
    let said = succeeds(hopeless.arg(json!({"level": "@aT\ntarget: T"}).to_string()));
    assert!(said.contains("reward 0 in 2 steps (the agent gave up)"), "{said}");
    let mistyped =
        muniverse(r#"run CaptureTheFlag-v0 --steps 1 --episodes 2 --options {"config":{"a":{"B":1}}}"#).output();
    assert_eq!(text(mistyped.unwrap().stderr), "warning: config key \"B\" in [a] is ignored: there is no such key\n");
    fails_saying(&mut muniverse("run TicTacToe-v0 --policy perfect"), &["needs --agent baseline"]);
}

#[test]
fn roomba_beats_random_alike_on_any_number_of_cores() {
    let on = |cores| {
        let flags = format!("ctf-eval --blue_policy roomba --episode 10 --map_size 10 --seed 1 --json --cores {cores}");
        results(&succeeds(&mut muniverse(&flags)))
    };
    let alone = on(1);
    assert!(alone["overall"]["blue"].as_u64() > Some(5), "{alone}");
    assert_eq!(alone, on(2));
}

#[test]
fn flags_override_the_ini_file_and_errors_name_the_file() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("board.txt"), "6\t2\t8\t4\t7 \r\n\r\n").unwrap();
    fs::write(folder.path().join("game.ini"), "[Control]\r\nmax_step = 4 ; short\r\nRED_STEP = 2\r\n").unwrap();
    let command = |flags: &str| {
        let mut command = muniverse(&format!("ctf-eval --episode 2 --config_path game.ini --custom_board {flags}"));
        command.current_dir(&folder);
        command
    };
    let output = command("board.txt").output().unwrap();
    let report = text(output.stdout).split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(report.contains("Overall 0 (0.0%) 0 (0.0%) 2 (100.0%)") && report.ends_with("Mean steps: 4.0"), "{report}");
    let said = text(output.stderr);
    assert!(said.matches("warning: config key \"RED_STEP\"").count() == 1 && said.contains("2 of 2"), "{said}");
    assert_eq!(results(&succeeds(&mut command("board.txt --time_step 2 --json")))["mean_steps"], 2.0);
    fails_saying(&mut command("game.ini"), &["board line 1", "(reading game.ini)"]);
    fails_saying(&mut command("absent.txt"), &["absent.txt: No such file"]);
    fails_saying(&mut command("board.txt --red_policy clever"), &["\"clever\" is not random or roomba"]);
}
