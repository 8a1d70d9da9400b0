//! Radio: a soft-decision Viterbi decoder for the rate 1/2 code with constraint length 3.

use core::array::from_fn;

use hls_runtime::hls;

const STATES: usize = 4;
const STEPS: usize = 32;
const POLYNOMIALS: [usize; 2] = [0b111, 0b101];

/// The two bits sent when the shift register holds `register`.
fn symbols(register: usize) -> [bool; 2] {
    POLYNOMIALS.map(|taps| (register & taps).count_ones() % 2 == 1)
}

fn distance(expected: [bool; 2], received: &[u8; 2]) -> u16 {
    let ideal = expected
        .into_iter()
        .map(|bit| if bit { u8::MAX } else { u8::MIN });
    ideal
        .zip(received)
        .map(|(ideal, &got)| u16::from(ideal.abs_diff(got)))
        .sum()
}

/// The most likely message, first bit lowest, and its distance from what was received.
#[hls]
pub fn viterbi(received: &[[u8; 2]; STEPS]) -> (u32, u16) {
    let mut metrics: [u16; STATES] = from_fn(|state| if state == 0 { 0 } else { 1024 });
    let mut decisions = [0u8; STEPS];
    for (pair, decision) in received.iter().zip(&mut decisions) {
        metrics = from_fn(|state| {
            let through = |oldest: usize| {
                let register = oldest * STATES + state;
                (
                    metrics[register >> 1] + distance(symbols(register), pair),
                    oldest,
                )
            };
            let (metric, oldest) = through(0).min(through(1));
            *decision |= (oldest as u8) << state;
            metric
        });
    }
    let (mut state, &best) = metrics
        .iter()
        .enumerate()
        .min_by_key(|&(_, metric)| metric)
        .unwrap();
    let message = decisions.iter().rev().fold(0, |message, decision| {
        let bit = state & 1;
        state = (state >> 1) | usize::from(decision >> state & 1) << 1;
        message << 1 | bit as u32
    });
    (message, best)
}

#[test]
fn corrects_flipped_bits() {
    let message = 0x1234_abcdu32;
    let mut register = 0;
    let mut received = from_fn(|step| {
        register = (register << 1 | (message >> step & 1) as usize) & 7;
        symbols(register).map(|bit| 255 * u8::from(bit))
    });
    received[3][0] ^= 255;
    received[20][1] ^= 255;
    assert_eq!(viterbi_hw::simulate(&received).result, (message, 510));
}
