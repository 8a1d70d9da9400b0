//! From a schedule to Verilog: the hardware behaves as the function does, and its proof holds.

#[allow(dead_code)]
#[path = "../schedule/cases.rs"]
mod cases;
mod generate;
mod proof;
mod streams;
mod tools;
mod trial;

use hls_core::model::sim::Bench;
use trial::{Hardware, Trial};

fn works_and_is_proved(source: &str, random: Option<u64>) -> bool {
    let Some(Hardware {
        scheduled,
        module,
        text,
    }) = Hardware::from_text(source, random)
    else {
        return false;
    };
    let trial = Trial::new(&scheduled, 8, 1);
    let departure = trial.departure(scheduled.function(), &text, &Bench::default());
    let refusal = scheduled.verilog(text.clone(), &module.witness).err();
    if let Some(failure) = departure.or(refusal.map(|refusal| refusal.to_string())) {
        panic!("{source}\n{text}\nschedule {random:?}: {failure}");
    }
    true
}

#[test]
fn samples_work_under_any_schedule() {
    for source in cases::ALL {
        assert!(works_and_is_proved(source, None));
        (0..6).for_each(|seed| assert!(works_and_is_proved(source, Some(seed))));
    }
}

/// Neither exit to `b1` is ever taken, so nothing writes the register of its parameter.
#[test]
fn a_register_that_nothing_writes_is_reset() {
    let source = "
        function f
        value x 8 8
        result 8
        block b0
          goto b1 arg0 if 0:1
          goto b1 arg1 if 0:1
          return arg0
        block b1 unset:8
          return unset
    ";
    assert!(works_and_is_proved(source, None));
    let text = Hardware::from_text(source, None).unwrap().text;
    assert!(text.contains("if (ap_rst) unset <= 8'd0;"), "{text}");
}

/// `HLS_SEED` and `HLS_CASES` choose other functions, or more.
#[test]
fn random_functions_work_under_any_schedule() {
    let setting = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (first, count): (u64, u64) = (setting("HLS_SEED", 0), setting("HLS_CASES", 64));
    let mut built = 0;
    for seed in first..first + count {
        println!("seed {seed}");
        let source = generate::function(seed);
        built += u64::from(works_and_is_proved(&source, None));
        built += u64::from(works_and_is_proved(&source, Some(seed)));
    }
    assert!(built >= count * 3 / 2, "only {built} were built");
}
