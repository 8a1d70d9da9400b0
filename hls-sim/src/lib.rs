//! Drives the hardware that `#[hls]` makes, bit by bit. Users reach it through `hls-runtime`.

mod bench;
mod builtin;
mod call;
mod external;
mod fault;
pub mod flags;
pub mod layout;
pub mod program;
pub mod row;
mod stream;
pub mod table;
mod testbench;
mod transcript;
mod vcd;

pub use bench::{Bench, Simulator, setting};
pub use builtin::drive;
pub use call::{Call, Ending, Model, Outcome};
pub use external::drive_external;
pub use layout::{Hardware, Step};

/// The words of a memory. Generated code may be in a crate without `std`, so it uses this name.
pub type Words = Vec<u128>;

/// Makes `calls` after one reset, from garbage in all storage and on every undefined input.
///
/// With `ii = n`, a call overlaps the one before if their RAMs hold the same. The outcomes end
/// with the first `Limit` or `Starved`. An error is a broken rule of the ports, or a missing tool.
pub fn run(hardware: &Hardware, calls: &[Call], bench: &Bench) -> Result<Vec<Outcome>, String> {
    let layout = (hardware.layout)();
    match bench.simulator {
        Simulator::Builtin => drive(&layout, &mut { hardware.step }, calls, bench),
        _ => drive_external(&layout, hardware.verilog, calls, bench),
    }
}

/// Calls that may take time to come, each with the most cycles that it may take.
pub type Calls<'a> = &'a mut dyn Iterator<Item = (Call, u64)>;

/// Like [`run`], but a simulation [in memory](Bench::is_in_memory) makes each call when it comes.
pub fn run_each(hardware: &Hardware, calls: Calls, bench: &Bench) -> Result<Vec<Outcome>, String> {
    if bench.is_in_memory() {
        let (layout, mut step) = ((hardware.layout)(), hardware.step);
        return builtin::drive_each(&layout, &mut step, calls, bench);
    }
    let (calls, limits): (Vec<Call>, Vec<u64>) = calls.unzip();
    let Some(cycle_limit) = limits.into_iter().max() else {
        return Ok(Vec::new());
    };
    let bench = Bench {
        cycle_limit,
        ..bench.clone()
    };
    run(hardware, &calls, &bench)
}

/// A Verilog testbench that makes `calls` without stalls, and compares their outcomes, cycles
/// included, with `expected`. Calls that do not end are left out.
pub fn testbench(hardware: &Hardware, calls: &[Call], expected: &[Outcome]) -> String {
    let ends =
        |outcome: &Outcome| matches!(outcome.ending, Ending::Returned(_) | Ending::Panicked(_));
    let pairs = calls.iter().cloned().zip(expected.iter().cloned());
    let (calls, expected): (Vec<_>, Vec<_>) = pairs.filter(|pair| ends(&pair.1)).unzip();
    testbench::write(
        &(hardware.layout)(),
        &testbench::Purpose::Check(&calls, &expected),
    )
}

/// A local array of a software model.
pub fn zeros(words: usize) -> Words {
    vec![0; words]
}

/// The results of a software model.
pub fn words(fields: &[u128]) -> Words {
    fields.to_vec()
}

/// A part of a [`layout::State`], in a form that needs no bounds checks.
#[inline(always)]
pub fn array<T, const N: usize>(slice: &mut [T]) -> &mut [T; N] {
    match slice.first_chunk_mut() {
        Some(array) => array,
        None => wrong_call(),
    }
}

/// For generated code that is given the wrong number of memories or pins.
pub fn wrong_call() -> ! {
    panic!("this call was made for another function")
}

/// Random bits, which are all zeros or all ones more often than by chance.
fn garbage(rng: &mut fastrand::Rng, width: u8) -> u128 {
    let low = rng.u64(..);
    let bits = match low >> 61 {
        0 if width < 64 => 0,
        1 => u128::MAX,
        _ if width < 61 => low as u128,
        _ => rng.u128(..),
    };
    bits & (u128::MAX >> (128 - width))
}
