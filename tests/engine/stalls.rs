//! A timeout says what the clock was waiting for, and carries the page's log.

use muniverse::Error;

use crate::fixture::*;

fn impatient(fixture: Fixture) -> Fixture {
    fixture.with(|options| options.timeout = 3 * SECOND)
}

#[test]
fn a_step_that_stalls_names_its_cause_and_quotes_the_log() {
    for (stall, cause) in [
        ("fetch('never.bin')", "The clock was waiting for fetch(http://localhost/never.bin)."),
        ("new Image().src = 'never.bin'", "The clock was waiting for <img> to load http://localhost/never.bin."),
        ("new Worker('endless.js')", "The clock was waiting for the worker endless.js to finish its task."),
        ("for (;;);", "The page was busy"),
    ] {
        let script = format!("setTimeout(() => {{ console.log('level\\x1b 2'); {stall} }}, 10)");
        let fixture = Fixture::script(&script).file("endless.js", "for (;;);").slow_file("never.bin", "", 20 * SECOND);
        let mut game = impatient(fixture).start();
        let error = game.env.step(STEP, &[]).unwrap_err();
        assert!(matches!(error, Error::Timeout { .. }), "{error}");
        assert_says(&error, &["did not finish a step within 3s", cause, "\n  console.log: level  2"]);
        game.assert_logged("console.log: level");
    }
}

#[test]
fn a_reset_that_stalls_does_too() {
    for (page, cause) in [
        ("<script src=never.js></script>", "the page's load event"),
        ("<script>for (;;);</script>", "The page was busy"),
    ] {
        let fixture = Fixture::page(&format!("<script>console.warn('loading')</script>{page}"));
        let error = impatient(fixture.slow_file("never.js", "", 20 * SECOND)).reset_error();
        assert_says(&error, &[cause, "console.warn: loading"]);
    }
}
