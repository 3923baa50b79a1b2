use std::fs;
use std::path::Path;

use muniverse::{Event, Key};
use muniverse_agents::baseline;
use muniverse_agents::ctf::{Commander, MAX_FILE_BYTES, Move, Policy, PolicyError, Roomba, State, Team, file_options};
use serde_json::{Value, json};

use crate::{open, play, send, system, taps};

const KEYS: [Key; 5] = [Key::Space, Key::ArrowLeft, Key::ArrowDown, Key::ArrowRight, Key::ArrowUp];
const TEAMS: [&str; 2] = ["blue", "red"];

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn gym_cap_s_traces_replay_exactly() {
    let Some(folder) = std::env::var_os("MUNIVERSE_TEST_DATA") else {
        return system::announce_skip("without MUNIVERSE_TEST_DATA");
    };
    let file: Value = serde_json::from_slice(&fs::read(Path::new(&folder).join("ctf-traces.json")).unwrap()).unwrap();
    assert!(!list(&file["traces"]).is_empty());
    let units = |teams: &Value| -> Vec<_> {
        TEAMS
            .iter()
            .flat_map(|team| list(&teams[team]))
            .map(|unit| (unit["pos"].clone(), unit["alive"] == true))
            .collect()
    };
    for trace in list(&file["traces"]) {
        let board: Vec<_> = list(&trace["board"]).iter().map(|row| row.as_str().unwrap()).collect();
        let mut env = open("CaptureTheFlag-v0", json!({"board": board.join("\n"), "config": trace["config"]}));
        let mut state = env.state().unwrap();
        assert_eq!(units(&state["units"]), units(&trace["initial"]), "{}", trace["name"]);
        for expected in list(&trace["steps"]) {
            let actions = TEAMS.iter().flat_map(|team| list(&expected["actions"][team]));
            let of_living = actions.zip(units(&state["units"])).filter(|(_, (_, is_alive))| *is_alive);
            let keys: Vec<_> = of_living.map(|(action, _)| KEYS[action.as_u64().unwrap() as usize]).collect();
            let step = send(&mut env, &taps(&keys));
            state = env.state().unwrap();
            assert_eq!(
                (units(&state["units"]), step.reward, step.done),
                (units(expected), expected["reward"].as_f64().unwrap(), expected["done"] == true),
                "{}",
                trace["name"]
            );
        }
        assert_eq!(state["winner"], trace["winner"], "{}", trace["name"]);
    }
}

#[test]
fn the_baseline_gives_a_turn_a_step_and_plays_red_too_when_asked() {
    for (controls_all, steps) in [(false, 3), (true, 6)] {
        let config = json!({"control": {"MAX_STEP": 3, "CONTROL_ALL": controls_all}});
        let mut env = open("CaptureTheFlag-v0", json!({"config": config, "board": "6 2 3 8 8 8 4 5 7"}));
        let mut agent = baseline(env.spec(), None, 0).unwrap();
        assert_eq!(play(&mut env, &mut *agent).len(), steps);
    }
}

#[test]
fn red_s_orders_stay_aligned_when_blue_has_no_unit_left() {
    struct Fixed(Vec<Move>);
    impl Policy for Fixed {
        fn orders(&mut self, _: &State, _: Team) -> Result<Vec<Move>, PolicyError> {
            Ok(self.0.clone())
        }
    }
    let config = json!({
        "control": {"MAX_STEP": 3, "CONTROL_ALL": true, "RED_ADV_BIAS": 9},
        "settings": {"STOCH_ATTACK": false},
        "experiments": {"RESPAWN_FLAG": true},
    });
    let mut env = open("CaptureTheFlag-v0", json!({"config": config, "board": "6 8 2 4 8 1 1 1 1 4 7"}));
    let steps = play(&mut env, &mut Commander::new(Fixed(vec![Move::Stay]), Fixed(vec![Move::Stay, Move::Left])));
    let end: State = serde_json::from_value(steps.last().unwrap().2.clone()).unwrap();
    assert_eq!((end.units.blue[0].alive, end.units.red[0].pos, end.units.red[1].pos), (false, [0, 3], [0, 6]));
}

#[test]
fn roomba_heads_for_a_flag_and_for_an_invader_s_column() {
    for (board, wanted) in [
        ("6 0 0 0 0 0 0 4\n0 2 0 7 0 0 0 0\n0 0 0 0 0 0 0 0", Move::Right),
        ("4 0 0 0 0 0 0 0 0\n0 0 2 0 0 0 0 0 0\n6 0 0 0 0 0 0 0 7", Move::Left),
        ("6 0 0 0 0 0 0 0\n0 2 0 0 0 0 0 0\n0 0 0 0 0 0 0 0\n0 4 0 0 0 0 0 7", Move::Down),
    ] {
        let state = open("CaptureTheFlag-v0", json!({"board": board})).state().unwrap();
        let state: State = serde_json::from_value(state).unwrap();
        let agrees = (0..1000).filter(|&seed| Roomba::new(seed).orders(&state, Team::Blue).unwrap() == [wanted]);
        // Two whims of 5% each leave 92.4%.
        assert!((900..950).contains(&agrees.count()), "{board}");
    }
}

#[test]
fn a_click_orders_the_highlighted_unit() {
    let options = json!({"board": "0 2 0 8\n6 2 8 4\n0 0 8 7", "config": {"control": {"CONTROL_ALL": true}}});
    let mut env = open("CaptureTheFlag-v0", options);
    send(&mut env, &[Event::click(319, 150), Event::click(140, 347), Event::click(220, 188)].concat());
    let state: State = serde_json::from_value(env.state().unwrap()).unwrap();
    let places: Vec<_> = state.units.blue.iter().chain(&state.units.red).map(|unit| unit.pos).collect();
    assert_eq!((state.step, places), (1, vec![[0, 2], [2, 1], [1, 3]]));
}

fn config_of(bytes: &[u8]) -> Result<Value, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    file_options(None, Some(file.path())).map(|options| options["config"].clone()).map_err(|error| error.to_string())
}

#[test]
fn an_ini_file_reads_the_same_however_it_was_saved() {
    let clean = "[control]\nMAX_STEP = 9\n[memory]\nTEAM_MEMORY = fog\n";
    let utf16: Vec<u8> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        clean.as_bytes(),
        &utf16,
        clean.replace('\n', "\r").as_bytes(),
        format!("\u{feff}{}", clean.replace('\n', " \t\r\n\r\n")).as_bytes(),
        b"; r\xe9glages\n[ Control ] # turns\n\tmax_step\t=\t9; few\n[MEMORY]\nTeam_Memory: fog\nTEAM_MEMORY=FOG",
    ] {
        assert_eq!(config_of(bytes), Ok(json!({"control": {"MAX_STEP": "9"}, "memory": {"TEAM_MEMORY": "fog"}})));
    }
}

#[test]
fn a_bad_ini_file_names_the_line() {
    for (text, problem) in [
        ("\r\nMAX_STEP = 9", "line 2: MAX_STEP needs a [section] above it"),
        ("[control]\nMAX_STEP 9", "line 2: MAX_STEP 9 is neither a [section] nor KEY = value"),
        ("[control]\nMAX_STEP = 9\n\nmax_step = 8", "line 4: MAX_STEP is \"8\" here, but \"9\" above; keep one"),
        (&" ".repeat(MAX_FILE_BYTES as usize + 1), "is over the limit of 1 MiB"),
    ] {
        let error = config_of(text.as_bytes()).unwrap_err();
        assert!(error.ends_with(problem), "{error}");
    }
}
