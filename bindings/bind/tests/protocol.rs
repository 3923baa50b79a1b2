//! The protocol itself, and bad calls. `test_original_client.py` has the real client.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};

use bson::{Bson, Decimal128, Document, doc};
use tempfile::TempDir;

struct Bind(Child);

impl Bind {
    fn start(arguments: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_muniverse-bind"));
        Self(command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap())
    }

    fn send_bytes(&mut self, bytes: &[u8]) {
        self.0.stdin.as_mut().unwrap().write_all(&[&(bytes.len() as u32).to_le_bytes(), bytes].concat()).unwrap();
    }

    fn send(&mut self, id: &str, name: &str, arguments: Document) {
        self.send_bytes(&doc! { "ID": id, name: arguments }.to_vec().unwrap());
    }

    fn receive(&mut self) -> Document {
        let (output, mut length) = (self.0.stdout.as_mut().unwrap(), [0; 4]);
        output.read_exact(&mut length).unwrap();
        Document::from_reader(output.take(u32::from_le_bytes(length).into())).unwrap()
    }

    fn call(&mut self, name: &str, arguments: Document) -> Document {
        self.send("7", name, arguments);
        let mut reply = self.receive();
        assert_eq!(reply.remove("ID"), Some("7".into()));
        reply
    }

    fn open(&mut self, spec: Document) -> String {
        let reply = self.call("NewEnv", doc! { "Spec": spec });
        let uid = reply.get_str("UID").unwrap_or_else(|_| panic!("{reply}")).to_owned();
        assert_eq!(self.call("Reset", doc! { "UID": &uid }), doc! {});
        uid
    }
}

impl Drop for Bind {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[track_caller]
fn assert_error(reply: &Document, said: &str) {
    assert!(reply.get_str("Error").is_ok_and(|error| error.contains(said)), "{reply} lacks {said:?}");
}

#[test]
fn specs_and_keys_have_the_original_s_fields() {
    let mut bind = Bind::start(&[]);
    let spec = doc! {
        "Name": "ProbeCanvasShort-v0", "BaseURL": "", "Width": 320_i64, "Height": 480_i64, "AllCanvas": true,
        "Options": r#"{"seconds":2}"#, "KeyWhitelist": ["ArrowLeft", "ArrowRight"], "MouseType": "general",
        "MouseRequired": false, "VariantOf": "ProbeCanvas-v0",
    };
    assert_eq!(bind.call("SpecForName", doc! { "Name": "ProbeCanvasShort-v0" }), doc! { "Spec": spec });
    let by_mouse = bind.call("SpecForName", doc! { "Name": "NewbieCards-v0" });
    assert!(!by_mouse.get_document("Spec").unwrap().contains_key("KeyWhitelist"));
    let key = doc! {
        "Type": "", "Modifiers": 0, "Text": "a", "UnmodifiedText": "a", "KeyIdentifier": "U+0041", "Code": "KeyA",
        "Key": "a", "WindowsVirtualKeyCode": 65_i64, "NativeVirtualKeyCode": 65_i64, "AutoRepeat": false,
        "IsKeypad": false, "IsSystemKey": false, "Timestamp": 0.0,
    };
    assert_eq!(bind.call("KeyForCode", doc! { "Code": "KeyA" }), doc! { "KeyEvent": key });
    assert_eq!(bind.call("SpecForName", doc! { "Name": "Absent" }), doc! {});
    assert_eq!(bind.call("KeyForCode", doc! { "Code": "Absent" }), doc! {});
}

#[test]
fn numbers_may_be_of_any_type_and_a_spec_may_be_the_caller_s_own() {
    let mut bind = Bind::start(&[]);
    let spec = doc! {
        "Name": "Mine-v1", "VariantOf": "ProbeCanvas-v0", "Width": 300.0, "Height": 200_i64, "AllCanvas": 1,
        "Options": r#"{"seconds": 3.9}"#,
    };
    let uid = bind.open(spec);
    let ones = [Bson::Int32(1), Bson::Int64(1), Bson::Double(1.0), "1".parse::<Decimal128>().unwrap().into()];
    let ends = ones.map(|one| {
        let event = doc! { "MouseEvent": { "Type": "mousePressed", "X": &one, "Y": &one, "ClickCount": &one } };
        let reply = bind.call("Step", doc! { "UID": &uid, "Seconds": one, "Events": [event] });
        reply.get_document("StepResult").unwrap().get_bool("Done").unwrap()
    });
    assert_eq!(ends, [false, false, false, true]);
    let reply = bind.call("Observe", doc! { "UID": uid });
    assert_eq!(reply.get_document("Observation").unwrap().get_binary_generic("RGB").unwrap().len(), 300 * 200 * 3);
}

#[test]
fn every_bad_call_gets_an_error_and_the_next_call_works() {
    let mut bind = Bind::start(&[]);
    let uid = bind.open(doc! { "Name": "ProbeCanvas-v0" });
    let step = |event: Document| doc! { "UID": &uid, "Seconds": 0.1, "Events": [event] };
    let deep = (0..40).fold(doc! {}, |inner, _| doc! { "a": inner });
    for (name, arguments, said) in [
        ("Jump", doc! {}, "unknown variant `Jump`"),
        ("Reset", doc! {}, "missing field `UID`"),
        ("Reset", doc! { "UID": "absent" }, "no open environment"),
        ("Reset", deep, "nested over the limit"),
        ("SpecForName", doc! { "Name": 5 }, "SpecForName.Name"),
        ("SpecForName", doc! { "Name": "x".repeat(17 << 20) }, "over the limit of 16 MiB"),
        ("Step", doc! { "UID": &uid, "Seconds": -1 }, "Seconds is -1"),
        ("Step", doc! { "UID": &uid, "Seconds": f64::NAN }, "Seconds is NaN"),
        ("Step", doc! { "UID": &uid, "Seconds": 1e9 }, "over the limit"),
        ("Step", step(doc! {}), "either a KeyEvent or a MouseEvent"),
        ("Step", step(doc! { "KeyEvent": { "Code": "Space" } }), "use keyDown"),
        ("Step", step(doc! { "MouseEvent": { "Type": "mouseMoved", "X": 320 } }), "0 ≤ x < 320"),
        ("Step", step(doc! { "MouseEvent": { "Type": "mousePressed", "Button": "top" } }), "no button \"top\""),
        ("NewEnv", doc! { "Spec": { "Name": "ProbeCanvs" } }, "did you mean"),
        ("NewEnv", doc! { "Spec": { "Name": "ProbeDom-v0", "Width": 0 } }, "`width`"),
        ("NewEnv", doc! { "Spec": { "Name": "ProbeDom-v0", "Options": "[" } }, "Options is not a JSON object"),
        ("NewEnvChrome", doc! { "Host": "", "GameHost": "", "Spec": { "Name": "ProbeDom-v0" } }, "host:port"),
    ] {
        assert_error(&bind.call(name, arguments), said);
    }
    let whole = doc! { "ID": "9", "Reset": { "UID": &uid } }.to_vec().unwrap();
    for (bytes, id) in [
        (&whole[..whole.len() - 3], "9"),
        (b"", ""),
        (&doc! { "ID": "8" }.to_vec().unwrap(), "8"),
        (&doc! { "ID": 8, "Reset": { "UID": &uid } }.to_vec().unwrap(), ""),
    ] {
        bind.send_bytes(bytes);
        let reply = bind.receive();
        assert!(reply.contains_key("Error") && reply.get_str("ID").unwrap() == id, "{reply}");
    }
    assert!(bind.call("Step", doc! { "UID": &uid, "Seconds": 0.1, "Events": null }).contains_key("StepResult"));
    assert_eq!(bind.call("CloseEnv", doc! { "UID": &uid }), doc! {});
    assert_error(&bind.call("Observe", doc! { "UID": &uid }), "no open environment");
}

#[test]
fn a_hung_environment_holds_up_no_other_and_each_keeps_its_calls_in_order() {
    let games = TempDir::new().unwrap();
    std::fs::create_dir(games.path().join("Own-v0")).unwrap();
    let page = "<script>muniverse = { init(options) { this.hangs = options.hangs }, score: () => performance.now(),
        step(millis) { while (this.hangs); faketime.advance(millis) } }</script>";
    std::fs::write(games.path().join("Own-v0/index.html"), page).unwrap();
    let mut bind = Bind::start(&["--games-dir", games.path().to_str().unwrap()]);
    let spec = |options: &str| doc! { "Name": "Own-v0", "Width": 9, "Height": 9, "Options": options };
    let (hung, lively) = (bind.open(spec(r#"{"hangs": true}"#)), bind.open(spec("")));
    bind.send("hung", "Step", doc! { "UID": hung, "Seconds": 1 });
    (1..=20).for_each(|seconds| bind.send(&seconds.to_string(), "Step", doc! { "UID": &lively, "Seconds": seconds }));
    // Calls that are under way are still answered.
    bind.0.stdin.take();
    for seconds in 1..=20 {
        let result = doc! { "Reward": 1000.0 * f64::from(seconds), "Done": false };
        assert_eq!(bind.receive(), doc! { "ID": seconds.to_string(), "StepResult": result });
    }
    assert!(bind.0.wait().unwrap().success());
}
