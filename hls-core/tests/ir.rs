//! The text form, the verifier and the interpreter.

use hls_core::ir::{Ending, interpret, parse};

const SUM: &str = "
function sum
ref a m0
result 16
ram a 8 x 16
block b0
  goto b1 0:3 0:16
loop b1 i:3 sum:16
  x:16 = load m0 i
  total:16 = add sum x
  next:3 = add i 1:3
  more:1 = ltu i 7:3
  goto b1 next total if more
  return total
";

#[test]
fn printed_text_reads_back_and_runs() {
    let function = parse(&parse(SUM).unwrap().to_string()).unwrap();
    let mut blocks = 0;
    let ending = interpret(&function, &[], &mut [(1..=8).collect()], 99, |_, _| {
        blocks += 1
    });
    assert_eq!((ending, blocks), (Ending::Return(vec![36]), 9));
}

#[test]
fn ill_formed_functions_are_refused_at_their_line() {
    for (old, new, line) in [
        ("add sum x", "add sum i", 10),
        ("add sum x", "add sum total", 10),
        ("x:16 = load m0 i", "store m0 i sum", 9),
        ("return total", "return next", 14),
        ("goto b1 0:3", "goto b1 next", 7),
    ] {
        let error = parse(&SUM.replace(old, new)).unwrap_err();
        assert!(
            error.starts_with(&format!("line {line}:")),
            "{new}: {error}"
        );
    }
}
