//! Exits that are paired by their terms alone are paired rightly.

use hls_core::check::{Chain, Cut, Witness};
use hls_core::ir::{Cfg, ENTRY, parse};

const HEAD: &str = "function f
value x 1 1 1
result 1
check first
check second
check third
block b0
";

const APART: &str = "panic 1:16 if arg0
goto b1
block b1
panic 2:16 if arg1
goto b2
block b2
panic 3:16 if arg2
return 1:1";

/// Each guard says that no earlier one holds, as after if-conversion.
const MERGED: &str = "v1:1 = not arg0
v2:1 = and v1 arg1
v3:1 = not arg1
v4:1 = and v1 v3
v5:1 = and v4 arg2
panic 1:16 if arg0
panic 2:16 if v2
panic 3:16 if v5
return 1:1";

fn is_proved(after: &str) -> bool {
    let [before, after] = [APART, after].map(|body| parse(&format!("{HEAD}{body}")).unwrap());
    let cut = Cut {
        before_path: Cfg::new(&before).order,
        ..Cut::new(ENTRY, ENTRY)
    };
    let witness = Witness {
        cuts: vec![cut],
        ..Witness::default()
    };
    let mut chain = Chain::start(before).unwrap();
    chain.step("test", &after, &witness).is_ok()
}

#[test]
fn a_check_that_is_lost_renumbered_or_out_of_order_is_refused() {
    assert!(is_proved(MERGED));
    for (old, new) in [
        ("panic 1:16 if arg0\n", ""),
        ("panic 2:16 if v2\n", ""),
        ("panic 3:16 if v5\n", ""),
        ("panic 2:16 if v2", "panic 3:16 if v2"),
        ("panic 2:16 if v2", "return 1:1 if v2"),
        (
            "panic 1:16 if arg0",
            "panic 2:16 if arg1\npanic 1:16 if arg0",
        ),
        ("panic 3:16 if v5", "panic 3:16 if v4"),
        ("return 1:1", "panic 3:16"),
        ("return 1:1", "return 0:1"),
    ] {
        assert!(MERGED.contains(old));
        assert!(!is_proved(&MERGED.replace(old, new)), "{old} → {new}");
    }
}
