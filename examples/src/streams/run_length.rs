//! A run-length encoder: a beat goes out only when a run ends.

use hls_runtime::hls;
use hls_runtime::stream::{Input, Output};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Repeat {
    pub byte: u8,
    /// From 1 to 255.
    pub count: u8,
}

#[hls]
pub fn run_length(rx: &mut Input<u8>, tx: &mut Output<Repeat>) {
    let Some(byte) = rx.next() else { return };
    let mut run = Repeat { byte, count: 1 };
    for byte in rx {
        if byte == run.byte && run.count < u8::MAX {
            run.count += 1;
        } else {
            tx.push(run);
            run = Repeat { byte, count: 1 };
        }
    }
    tx.push_last(run);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_a_long_run() {
        let mut tx = Output::default();
        run_length_hw::simulate(&mut [7; 300].into_iter().chain([9]).collect(), &mut tx);
        let beat = |byte, count, last| (Repeat { byte, count }, last);
        assert_eq!(
            tx.beats(),
            [beat(7, 255, false), beat(7, 45, false), beat(9, 1, true)]
        );
    }

    #[test]
    fn takes_a_beat_a_cycle() {
        let run = run_length_hw::simulate(&mut (0..200).collect(), &mut Output::default());
        assert!(run.cycles <= 212, "{}", run.cycles);
    }
}
