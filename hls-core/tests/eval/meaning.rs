//! Runs each of `programs` as rustc built it and as we lowered it, on the same inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use hls_core::ir::{Ending, Function, interpret};

use crate::lower;
use crate::programs::{self, Ram};

type Native = fn(u32, u32, &mut Ram) -> u64;
type Outcome = Result<(u64, Ram), String>;

fn natively(program: Native, a: u32, b: u32, mut ram: Ram) -> Outcome {
    let result = catch_unwind(AssertUnwindSafe(|| program(a, b, &mut ram)));
    result.map(|value| (value, ram)).map_err(|payload| {
        let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
        literal.unwrap_or_else(|| *payload.downcast().unwrap())
    })
}

fn lowered(function: &Function, a: u32, b: u32, ram: Ram) -> Outcome {
    let mut rams = [ram.map(u128::from).to_vec()];
    match interpret(
        function,
        &[a.into(), b.into()],
        &mut rams,
        1 << 20,
        |_, _| {},
    ) {
        Ending::Return(result) => {
            let ram = std::array::from_fn(|i| rams[0][i] as u32);
            Ok((result[0] as u64, ram))
        }
        Ending::Panic(number) => Err(function.checks[number as usize - 1].message.clone()),
        Ending::OutOfFuel => Err("out of fuel".into()),
    }
}

fn number(rng: &mut fastrand::Rng, small: bool) -> u32 {
    match rng.u8(..if small { 2 } else { 5 }) {
        0 => rng.u32(..4),
        1 => rng.u32(..26),
        2 => [u32::MAX, 1 << 31, u32::MAX >> 1, u32::MAX - 1][rng.usize(..4)],
        _ => rng.u32(..),
    }
}

/// Enough of a message to tell the check, and none of its run-time values.
fn opening(message: &str) -> Vec<&str> {
    message.split(' ').take(3).collect()
}

fn compare(name: &str, program: Native) {
    let options = if cfg!(debug_assertions) {
        "overflow = \"panic\""
    } else {
        ""
    };
    let function = lower(include_str!("programs.rs"), name, Some(options)).function;
    let mut rng = fastrand::Rng::with_seed(7);
    let mut returned = 0;
    for case in 0..120 {
        let mut draw = || number(&mut rng, case % 2 == 0);
        let (a, b, ram) = (draw(), draw(), std::array::from_fn(|_| draw()));
        match (natively(program, a, b, ram), lowered(&function, a, b, ram)) {
            (Ok(wanted), Ok(got)) if wanted == got => returned += 1,
            (Err(wanted), Err(got)) if opening(&wanted) == opening(&got) => {}
            (wanted, got) => panic!("{function}{name}({a}, {b}, {ram:?})\n{wanted:?}\n{got:?}"),
        }
    }
    assert!(returned >= 10, "{name} returned only {returned} times");
}

macro_rules! agree {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            compare(stringify!($name), programs::$name);
        }
    )*};
}

agree! {
    signed_arithmetic wide_overflow negations chosen_reference reference_walks_in_a_loop
    chosen_slice lasting_temporaries ping_pong copies_stay_apart arrays_cross_joins
    array_of_structs array_of_enums rows_and_views table_with_exceptions delay_line
    small_matrix guards_retry slice_patterns constant_patterns labels chosen_function
    state_machine staged_by_unrolling computed_table moved_into_iterators nested_exits
    options_of_arrays strings replaced_in_a_later_trip
}
